# A patch with what the three Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-role
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: windlass
          env:
            - {name: WINDLASS_CONFIG, value: /etc/windlass/windlass.yaml}
            - {name: WINDLASS_LOG_FORMAT, value: json}
            - name: WINDLASS_REDIS
              valueFrom:
                secretKeyRef: {name: windlass, key: redis}
          envFrom:
            - secretRef: {name: windlass-env, optional: true}
          # Liveness never depends on Redis, so an outage restarts nothing.
          startupProbe:
            httpGet: {path: /health/liveness, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health/liveness, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/readiness, port: http}
            timeoutSeconds: 8
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/windlass, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: windlass}}
        - {name: tmp, emptyDir: {}}
