apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: windlass-worker
spec:
  scaleTargetRef: {name: windlass-worker}
  minReplicaCount: 1
  maxReplicaCount: 20
  triggers:
    # One trigger for each queue. KEDA takes the one that asks for the most workers.
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        # Every scheduler reports the whole queue, hence max. Running jobs count, so that busy workers are kept.
        # A paused queue asks for none.
        query: >-
          sum(max by (state) (windlass_queue_jobs{queue="echo", state=~"waiting|running"}))
          * (1 - max(windlass_queue_paused{queue="echo"}))
        # Jobs for each worker: about the queue's concurrency.
        threshold: "10"
        # While Redis is away there are no samples, which must not be read as an empty queue.
        ignoreNullValues: "false"
