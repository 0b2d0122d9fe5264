# For one Windlass namespace. Schedulers and APIs each report every queue, so the rules take the max over instances.
groups:
  - name: windlass
    rules:
      - alert: WindlassSilent
        expr: absent(windlass_redis_up)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No Windlass scheduler or API is being scraped
          description: Check that they run, and that Prometheus reaches /prometheus.

      - alert: WindlassRedisUnreachable
        expr: windlass_redis_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis"
          description: Run windlass doctor from there.

      - alert: WindlassNoLeader
        expr: max(windlass_scheduler_leader) == 0 or absent(windlass_scheduler_leader)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No scheduler leads, so no schedule fires
          description: Start a scheduler, or read the logs of those that run.

      - alert: WindlassTicksMissed
        expr: sum(increase(windlass_scheduler_ticks_total{outcome="missed"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A schedule has missed a tick
          description: windlass doctor names it, and windlass schedules backfill makes up for it.

      - alert: WindlassAlertsUndelivered
        expr: sum by (channel) (increase(windlass_alerts_messages_total{outcome="failed"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Windlass's own alerts are not reaching {{ $labels.channel }}
          description: Run windlass alerts test.

      - alert: WindlassNoWorker
        expr: >-
          max by (queue) (windlass_queue_jobs{state="waiting"}) > 0
          and max by (queue) (windlass_queue_workers) == 0
          and max by (queue) (windlass_queue_paused) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Queue {{ $labels.queue }} has jobs and no worker
          description: Start a worker that handles it.

      - alert: WindlassBacklog
        expr: >-
          max by (queue) (windlass_queue_oldest_waiting_seconds) > 600
          and max by (queue) (windlass_queue_paused) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Jobs in {{ $labels.queue }} wait over ten minutes
          description: Add workers, or raise the queue's limits.

      - alert: WindlassAttemptsFailing
        expr: >-
          max by (queue) (rate(windlass_queue_failed_attempts_total[5m]))
          > max by (queue) (rate(windlass_queue_succeeded_total[5m]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Most attempts in {{ $labels.queue }} fail
          description: windlass jobs list --state retrying shows the errors.

      - alert: WindlassDeadJobs
        expr: max by (queue) (windlass_queue_jobs{state="dead"}) > 0
        labels: {severity: warning}
        annotations:
          summary: Queue {{ $labels.queue }} has dead jobs
          description: windlass dlq summary gives the causes. Replay or delete them.

      - alert: WindlassHandlerStuck
        expr: windlass_worker_stuck > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A handler on {{ $labels.instance }} ignores its stop
          description: Restart the worker.

      - alert: WindlassLoopLagging
        expr: windlass_worker_loop_lag_seconds > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The event loop of {{ $labels.instance }} runs late
          description: Its log has the stack of what holds the loop.

      - alert: WindlassApiFailing
        expr: >-
          sum(rate(windlass_http_replies_total{status="5xx"}[5m]))
          > 0.05 * sum(rate(windlass_http_replies_total[5m]))
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The API refuses or fails over 5% of requests
          description: If Redis is well, add instances or memory.

      - alert: WindlassWebhooksRejected
        expr: sum by (hook) (increase(windlass_webhooks_rejected_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Webhook {{ $labels.hook }} rejected signed deliveries
          description: The API's log has each delivery's id and status. Fix the cause, and have the sender redeliver them.
