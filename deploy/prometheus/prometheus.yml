global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: arenad
    dns_sd_configs:
      - names: [arenad-nodes]
        type: A
        port: 9464
        refresh_interval: 15s
