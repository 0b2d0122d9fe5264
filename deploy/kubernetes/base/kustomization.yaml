# The three roles. You bring Redis, the image and the Secret: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs: {app.kubernetes.io/name: windlass}
    includeSelectors: true
resources:
  - api.yaml
  - scheduler.yaml
  - worker.yaml
patches:
  - path: every-role.yaml
    target: {kind: Deployment}
# Its name has a hash of the file, so an edit rolls the pods.
configMapGenerator:
  - name: windlass
    files: [windlass.yaml]
