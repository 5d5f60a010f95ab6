# promtool test rules deploy/prometheus/alerts_test.yml
rule_files: [alerts.yml]
tests:
  - name: a healthy arena raises nothing, and a failing one each alert
    interval: 1m
    input_series:
      - {series: 'up{job="arenad"}', values: 1x40 0x40}
      - {series: 'arenad_storage_up', values: 1x40 0x40}
      - {series: 'arenad_nats_up{instance="a"}', values: 1x40 0x40}
      - {series: 'arenad_leader_up{instance="a"}', values: 1x40 0x40}
      - {series: 'arenad_nats_up{instance="b"}', values: 1x80}
      - {series: 'arenad_leader_up{instance="b"}', values: 1x40 0x40}
      - {series: 'arenad_disk_free_bytes', values: 900x40 890-10x40}
      - {series: 'arenad_disk_size_bytes', values: 1000x80}
      - {series: 'arenad_journal_damaged', values: 0x40 1x40}
      - {series: 'process_start_time_seconds{job="arenad"}', values: 0x40 1+1x40}
      - {series: 'arenad_matches_total{game="g",end="ko"}', values: 0+9x80}
      - {series: 'arenad_matches_total{game="g",end="server_fault"}', values: _x70 1x10}
      - {series: 'arenad_tick_lateness_seconds_bucket{game="g",le="0.01"}', values: 0+100x40 4000x40}
      - {series: 'arenad_tick_lateness_seconds_bucket{game="g",le="0.1"}', values: 0+100x80}
      - {series: 'arenad_tick_lateness_seconds_bucket{game="g",le="+Inf"}', values: 0+100x80}
      - {series: 'arenad_matches_refused_total{reason="server_full"}', values: 0x40 1+1x40}
      - {series: 'arenad_queue_wait_seconds_bucket{game="g",le="10"}', values: 0+10x40 400x40}
      - {series: 'arenad_queue_wait_seconds_bucket{game="g",le="120"}', values: 0+10x80}
      - {series: 'arenad_queue_wait_seconds_bucket{game="g",le="+Inf"}', values: 0+10x80}
      - {series: 'process_open_fds{job="arenad"}', values: 10x40 90x40}
      - {series: 'process_max_fds{job="arenad"}', values: 100x80}
    promql_expr_test:
      - expr: ALERTS
        eval_time: 39m
        exp_samples: []
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 79m
        exp_samples: [{labels: "{}", value: 12}]
