# One arena, with Prometheus and Grafana. See docs/operate/operating.md.
name: arenad

services:
  arenad:
    extends: {file: compose.base.yaml, service: arenad}
    stop_grace_period: 150s # longer than the drain
    environment:
      ARENAD_DRAIN_TIMEOUT: 2m
      ARENAD_SSH_PORT: ${SSH_PORT:-2223}
      ARENAD_HTTP_PORT: ${HTTP_PORT:-8080}
      ARENAD_HTTPS_PORT: ${HTTPS_PORT:-8443}
      ARENAD_ACME: ${ACME:-false}
    # Join URLs and invitations name the ports, so each is the same inside and outside.
    ports:
      - ${BIND:-127.0.0.1}:${SSH_PORT:-2223}:${SSH_PORT:-2223}
      - ${BIND:-127.0.0.1}:${HTTP_PORT:-8080}:${HTTP_PORT:-8080}
      - ${BIND:-127.0.0.1}:${HTTPS_PORT:-8443}:${HTTPS_PORT:-8443}
      - ${BIND:-127.0.0.1}:27149:27149/udp
    volumes: ["data:/data"]

  prometheus:
    extends: {file: compose.base.yaml, service: prometheus}

  grafana:
    extends: {file: compose.base.yaml, service: grafana}

volumes:
  data:
  prometheus:
  grafana:
