# Prometheus alert rules for Stockhold. monitoring.md says how to load them.
groups:
  - name: stockhold
    rules:
      - alert: StockholdDown
        expr: up{job="stockhold"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot be scraped'
          description: The process is down, or it cannot check the scrape's key because PostgreSQL is.

      - alert: StockholdDatabaseDown
        expr: stockhold_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot reach PostgreSQL'
          description: Checkout answers 503 until it can.

      - alert: StockholdFailingRequests
        expr: sum by (job, code) (increase(stockhold_refusals_total{code=~"internal_error|unavailable"}[5m])) > 5
        labels: { severity: critical }
        annotations:
          summary: 'Requests are failing with {{ $labels.code }}'
          description: The log has the cause.

      - alert: StockholdOverloaded
        expr: sum by (job) (rate(stockhold_refusals_total{code="overloaded"}[2m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Requests are being turned away
          description: Look at the lock wait first. If it is low, add an API process.

      - alert: StockholdSlowLocks
        expr: histogram_quantile(0.9, sum by (job, le) (rate(stockhold_lock_wait_seconds_bucket{lane="checkout"}[5m]))) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Checkout is waiting for PostgreSQL
          description: Look in pg_stat_activity for a long transaction, and at the latency of the disk.

      - alert: StockholdHoldsNotExpiring
        expr: max by (job) (stockhold_oldest_overdue_hold_seconds) > 60
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Overdue holds are not being announced
          description: Their units can be sold, but reservation.expired is late. No worker is running, or its log names a hold that fails.

      - alert: StockholdQueueDown
        expr: min by (job) (stockhold_queue_up) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The job queue does not answer
          description: Workers go on without it, some seconds later. Nothing is lost.

      - alert: StockholdQueueStalled
        expr: max by (job, queue) (stockhold_queue_oldest_job_seconds) > 120
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'No worker is taking jobs from {{ $labels.queue }}'
          description: Check that a process runs with the role all or worker, and that the queue is not paused.

      - alert: StockholdWebhookBehind
        expr: max by (job, webhook) (stockhold_webhook_lag_seconds and stockhold_webhook_paused == 0) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Webhook {{ $labels.webhook }} is {{ $value | humanizeDuration }} behind'
          description: 'GET /v1/webhooks/{{ $labels.webhook }}/deliveries?status=pending shows the errors.'

      - alert: StockholdWebhookPaused
        expr: max by (job, webhook) (stockhold_webhook_lag_seconds and stockhold_webhook_paused == 1) > 3600
        labels: { severity: warning }
        annotations:
          summary: 'Webhook {{ $labels.webhook }} is paused, and its events have waited {{ $value | humanizeDuration }}'
          description: Resume or delete it. If it has a lastError, its endpoint may have answered 410 or failed for 30 days.

      - alert: StockholdMissedDeliveries
        expr: max by (job, webhook) (delta(stockhold_missed_deliveries[1h])) > 0
        labels: { severity: critical }
        annotations:
          summary: 'Webhook {{ $labels.webhook }} is losing its oldest events'
          description: They were pruned unsent. Resume it, and have its receiver read the current state again.

      - alert: StockholdDeadDeliveries
        expr: max by (job, webhook) (stockhold_dead_deliveries) > 0
        labels: { severity: warning }
        annotations:
          summary: 'Webhook {{ $labels.webhook }} has {{ $value }} dead deliveries'
          description: 'Mend the endpoint, then POST /v1/webhooks/{{ $labels.webhook }}/deliveries/retry.'

      - alert: StockholdReplicationUnsafe
        expr: max by (job) (stockhold_replication_unsafe) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A failover could lose acknowledged orders
          description: Commits do not wait for a standby. Set synchronous_standby_names, and synchronous_commit to on.
