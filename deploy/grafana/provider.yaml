apiVersion: 1
providers:
  - name: arenad
    type: file
    options:
      path: /etc/grafana/dashboards
