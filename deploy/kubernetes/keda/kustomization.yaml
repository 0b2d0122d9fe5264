# The base, with workers that KEDA scales.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - scaled-object.yaml
patches:
  # Otherwise each apply would undo KEDA's choice.
  - target: {kind: Deployment, name: windlass-worker}
    patch: |
      - {op: remove, path: /spec/replicas}
