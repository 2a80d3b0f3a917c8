# Example alerting rules for Tidemark's /metrics. Every server exports the same figures for a database, so each
# rule folds the servers into one.
groups:
  - name: tidemark
    rules:
      - alert: TidemarkDown
        expr: absent(tidemark_database_up)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No Tidemark server can be scraped, so views may not be refreshed.

      - alert: TidemarkDatabaseLost
        expr: max by (database) (tidemark_database_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No server can reach {{ $labels.database }}."

      - alert: TidemarkCatalogUnreadable
        expr: max by (database) (tidemark_catalog_readable) < max by (database) (tidemark_database_up)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The catalog of {{ $labels.database }} is missing, outdated or locked."

      - alert: TidemarkSchedulerSilent
        expr: max by (database) (tidemark_schedulers_alive) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No scheduler has a heartbeat in {{ $labels.database }}."

      - alert: TidemarkVerifyDifference
        expr: max by (database, view) (tidemark_view_verify_differs) == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.view }} differs from its query."

      - alert: TidemarkViewUnusable
        expr: max by (database) (tidemark_views{state="unusable"}) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} views of {{ $labels.database }} are unusable."

      - alert: TidemarkLagPastTarget
        expr: max by (database, view) (tidemark_view_lag_seconds > tidemark_view_target_lag_seconds)
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.view }} is {{ $value | humanizeDuration }} behind."

      - alert: TidemarkRefreshFailed
        expr: max by (database, view) (tidemark_view_refresh_failed) == 1
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "The last refresh of {{ $labels.view }} failed."

      - alert: TidemarkLogNearCap
        expr: max by (database, table) (tidemark_log_near_cap) == 1
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "The log of {{ $labels.table }} is near its cap, past which its oldest reader is released."

      - alert: TidemarkRoundFailed
        expr: max by (database, task) (tidemark_round_failed) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The last {{ $labels.task }} round of {{ $labels.database }} failed."

      - alert: TidemarkWebhookFailing
        expr: max by (database) (tidemark_webhooks_failing) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "A webhook is not taking the alerts of {{ $labels.database }}."
