# The services that compose.yaml and compose.cluster.yaml extend.
services:
  arenad:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536
    logging:
      driver: local
    environment:
      ARENAD_PUBLIC_HOST: ${PUBLIC_HOST:-127.0.0.1}
      # The port is not published, so only the other containers reach it.
      ARENAD_METRICS_LISTEN: 0.0.0.0
    networks:
      default:
        aliases: [arenad-nodes] # Prometheus scrapes every address of this name

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/arenad.json
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/arenad.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/arenad.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/arenad.json:ro
      - grafana:/var/lib/grafana
