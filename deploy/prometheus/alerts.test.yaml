# For promtool test rules. Each case lists every alert that fires, so one that fires by mistake fails it too.
rule_files: [alerts.yaml]
tests:
  - name: nothing fires for a healthy fleet, a standby or a paused backlog
    interval: 1m
    input_series:
      - {series: 'windlass_redis_up{instance="a"}', values: 1+0x30}
      - {series: 'windlass_scheduler_leader{instance="a"}', values: 1+0x30}
      - {series: 'windlass_scheduler_leader{instance="b"}', values: 0+0x30}
      - {series: 'windlass_scheduler_ticks_total{outcome="missed"}', values: 3+0x30}
      - {series: 'windlass_queue_jobs{queue="q", state="waiting"}', values: 9+0x30}
      - {series: 'windlass_queue_jobs{queue="q", state="dead"}', values: 0+0x30}
      - {series: 'windlass_queue_workers{queue="q"}', values: 0+0x30}
      - {series: 'windlass_queue_paused{queue="q"}', values: 1+0x30}
      - {series: 'windlass_queue_oldest_waiting_seconds{queue="q"}', values: 900+60x30}
      - {series: 'windlass_queue_failed_attempts_total{queue="busy"}', values: 0+1x30}
      - {series: 'windlass_queue_succeeded_total{queue="busy"}', values: 0+9x30}
      - {series: 'windlass_http_replies_total{status="5xx"}', values: 0+1x30}
      - {series: 'windlass_http_replies_total{status="2xx"}', values: 0+99x30}
      - {series: 'windlass_webhooks_rejected_total{hook="github"}', values: 2+0x30}
    promql_expr_test:
      - &firing
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples: []

  - name: everything is down
    interval: 1m
    promql_expr_test:
      - <<: *firing
        exp_samples:
          - {labels: '{alertname="WindlassSilent"}', value: 1}
          - {labels: '{alertname="WindlassNoLeader"}', value: 1}

  - name: each trouble fires once, however many instances report it
    interval: 1m
    input_series:
      - {series: 'windlass_redis_up{instance="c"}', values: 0+0x30}
      - {series: 'windlass_scheduler_leader{instance="a"}', values: 0+0x30}
      - {series: 'windlass_scheduler_ticks_total{outcome="missed"}', values: 0+1x30}
      - {series: 'windlass_alerts_messages_total{channel="slack", outcome="failed"}', values: 0+1x30}
      - {series: 'windlass_queue_jobs{instance="a", queue="q", state="waiting"}', values: 9+0x30}
      - {series: 'windlass_queue_jobs{instance="b", queue="q", state="waiting"}', values: 9+0x30}
      - {series: 'windlass_queue_jobs{instance="a", queue="q", state="dead"}', values: 1+0x30}
      - {series: 'windlass_queue_jobs{instance="b", queue="q", state="dead"}', values: 1+0x30}
      - {series: 'windlass_queue_workers{queue="q"}', values: 0+0x30}
      - {series: 'windlass_queue_paused{queue="q"}', values: 0+0x30}
      - {series: 'windlass_queue_oldest_waiting_seconds{queue="q"}', values: 900+60x30}
      - {series: 'windlass_queue_failed_attempts_total{queue="busy"}', values: 0+9x30}
      - {series: 'windlass_queue_succeeded_total{queue="busy"}', values: 0+1x30}
      - {series: windlass_worker_stuck, values: 1+0x30}
      - {series: windlass_worker_loop_lag_seconds, values: 2+0x30}
      - {series: 'windlass_http_replies_total{status="5xx"}', values: 0+10x30}
      - {series: 'windlass_http_replies_total{status="2xx"}', values: 0+90x30}
      - {series: 'windlass_webhooks_rejected_total{hook="github"}', values: 0+1x30}
    promql_expr_test:
      - <<: *firing
        exp_samples:
          - {labels: '{alertname="WindlassRedisUnreachable"}', value: 1}
          - {labels: '{alertname="WindlassNoLeader"}', value: 1}
          - {labels: '{alertname="WindlassTicksMissed"}', value: 1}
          - {labels: '{alertname="WindlassAlertsUndelivered"}', value: 1}
          - {labels: '{alertname="WindlassNoWorker"}', value: 1}
          - {labels: '{alertname="WindlassBacklog"}', value: 1}
          - {labels: '{alertname="WindlassAttemptsFailing"}', value: 1}
          - {labels: '{alertname="WindlassDeadJobs"}', value: 1}
          - {labels: '{alertname="WindlassHandlerStuck"}', value: 1}
          - {labels: '{alertname="WindlassLoopLagging"}', value: 1}
          - {labels: '{alertname="WindlassApiFailing"}', value: 1}
          - {labels: '{alertname="WindlassWebhooksRejected"}', value: 1}
