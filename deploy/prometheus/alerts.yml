groups:
  - name: arenad
    rules:
      - alert: ArenadDown
        expr: up{job="arenad"} == 0 or absent(up{job="arenad"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: An arena does not answer.

      - alert: ArenadStorageDown
        expr: arenad_storage_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No match can start, because the disk is full or the database is locked, read-only or away.

      - alert: ArenadNATSAway
        expr: arenad_nats_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: NATS is away from a node, so nobody is matched there. Its /readyz says why.

      - alert: ArenadNoLeader
        # Without NATS there is no leader either, and one alert is enough.
        expr: arenad_leader_up == 0 and arenad_nats_up == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A node has no leader, so nobody is matched there. Its /readyz says why.

      - alert: ArenadDiskFilling
        expr: |
          arenad_disk_free_bytes / arenad_disk_size_bytes < 0.1
          or predict_linear(arenad_disk_free_bytes[6h], 24 * 3600) < 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The data folder's disk is nine tenths full, or will be full within a day. Make room or set keep-replays.

      - alert: ArenadJournalStuck
        expr: arenad_journal_damaged > 0 or arenad_journal_waiting > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A result that players were told is not in the database. Read the log, and look in journal/.

      - alert: ArenadRestarting
        expr: changes(process_start_time_seconds{job="arenad"}[30m]) > 2
        labels: {severity: critical}
        annotations:
          summary: The arena keeps restarting. Read its log.

      - alert: ArenadVoidsMatches
        # A counter first appears at 1, which increase() alone would miss.
        expr: |
          increase(arenad_matches_total{end=~"server_fault|server_stall"}[15m]) > 0
          or (arenad_matches_total{end=~"server_fault|server_stall"} unless arenad_matches_total offset 15m)
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.game }} match ended by {{ $labels.end }}.

      - alert: ArenadTicksLate
        expr: histogram_quantile(0.99, rate(arenad_tick_lateness_seconds_bucket[5m])) > 0.02
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One {{ $labels.game }} tick in a hundred is over 20 ms late. Add cores or lower max-matches.

      - alert: ArenadFull
        expr: |
          rate(arenad_matches_refused_total{reason="server_full"}[5m]) > 0
          or rate(arenad_refused_total{reason="connections"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Players are being turned away for lack of room.

      - alert: ArenadQueuesSlow
        expr: histogram_quantile(0.9, rate(arenad_queue_wait_seconds_bucket[15m])) > 60
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: One {{ $labels.game }} player in ten waits over a minute for a match.

      - alert: ArenadHostedMatchesLost
        expr: rate(arenad_hosted_matches_total{result="lost"}[5m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Hosted bots' workers keep failing. The log says why.

      - alert: ArenadHostedBotsWaiting
        expr: min(arenad_hosted_bots{state="measuring"}) > 0 unless sum(rate(arenad_hosted_matches_total[15m])) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Hosted bots wait for their ratings, and no node has idle CPU for them.

      - alert: ArenadShortOfDescriptors
        expr: process_open_fds{job="arenad"} / process_max_fds > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Raise the limit on open files, or lower max-connections.
