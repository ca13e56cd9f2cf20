# Alert rules for Sluice. They assume that the scrape job is named "sluice".
groups:
  - name: sluice
    rules:
      - alert: SluiceDown
        expr: up{job="sluice"} == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: SluiceNotDelivering
        # A pipeline may go from one state to the other with each try.
        expr: max_over_time(sluice_paused[1m]) + max_over_time(sluice_stalled[1m]) > 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.pipeline }} is paused or stalled; the status page of {{ $labels.instance }} says why"

      - alert: SluiceNotTakingMessages
        expr: sluice_ready == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} refuses messages; its /ready says why"

      - alert: SluiceFallingBehind
        # Raise the 300 for a pipeline whose batch.wait is minutes long.
        expr: sluice_lag_messages > 300 * (rate(sluice_rows_total[10m]) + rate(sluice_dead_letters_total[10m]) + rate(sluice_tombstones_total[10m]))
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.pipeline }} has over five minutes of work waiting"

      - alert: SluiceQueueFilling
        expr: sluice_queue_bytes / sluice_queue_limit_bytes > 0.7
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "The queue of {{ $labels.instance }} is {{ $value | humanizePercentage }} full"

      - alert: SluiceDeadLetters
        expr: sum by (pipeline) (increase(sluice_dead_letters_total[15m])) > 0
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.pipeline }} is setting messages aside; see sluice dead-letters list"

      - alert: SluiceUnsureMessages
        expr: max by (pipeline) (sluice_stored_unsure_messages) > 0
        labels: { severity: ticket }
        annotations:
          summary: "{{ $value }} dead letters of {{ $labels.pipeline }} may be in the table too"

      - alert: SluiceUnverifiedViews
        expr: max by (pipeline) (sluice_unverified_views) > 0
        labels: { severity: ticket }
        annotations:
          summary: "A view that {{ $labels.pipeline }} feeds may lack or repeat a batch"

      - alert: SluiceManyParts
        expr: max by (pipeline) (sluice_table_parts / sluice_table_parts_limit) > 0.33
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "Merges are not keeping up with {{ $labels.pipeline }}; see sluice doctor"

      - alert: SluiceUnsafeTable
        expr: max by (pipeline) (sluice_unsafe_findings) > 0
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "The doctor finds the table of {{ $labels.pipeline }} unsafe; see sluice doctor"

      - alert: SluiceRefusingInserts
        expr: sum by (instance) (rate(sluice_gateway_requests_total{fate=~"refused|deferred"}[5m])) > 0
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "The gateway of {{ $labels.instance }} refuses requests; its status page says why"

      - alert: SluiceRollupFailing
        expr: sluice_failing_rollups > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: "A rollup cannot be checked or copied; the status page of {{ $labels.instance }} says why"
