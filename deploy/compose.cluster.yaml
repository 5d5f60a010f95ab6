# Three nodes of one arena on one machine, with PostgreSQL, NATS and monitoring. See docs/operate/cluster.md.
# Join URLs and invitations name a node, so each has ports of its own, the same inside and outside.
name: arenad-cluster

x-node: &node
  extends: {file: compose.base.yaml, service: arenad}
  stop_grace_period: 31m # longer than the drain
  depends_on:
    postgres: {condition: service_healthy}
    nats: {condition: service_started}

x-settings: &settings
  ARENAD_DATABASE: postgres://arenad:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/arenad
  ARENAD_NATS: nats://arenad:${NATS_PASSWORD:?set it in deploy/.env}@nats:4222
  ARENAD_DRAIN_TIMEOUT: 30m

services:
  node1:
    <<: *node
    environment:
      <<: *settings
      ARENAD_NODE_NAME: node1
      ARENAD_SSH_PORT: 2223
      ARENAD_HTTP_PORT: 8080
      ARENAD_UDP_PORT: 27149
    ports:
      - ${BIND:-127.0.0.1}:2223:2223
      - ${BIND:-127.0.0.1}:8080:8080
      - ${BIND:-127.0.0.1}:27149:27149/udp
    volumes: ["node1:/data"]

  node2:
    <<: *node
    environment:
      <<: *settings
      ARENAD_NODE_NAME: node2
      ARENAD_SSH_PORT: 2224
      ARENAD_HTTP_PORT: 8081
      ARENAD_UDP_PORT: 27150
    ports:
      - ${BIND:-127.0.0.1}:2224:2224
      - ${BIND:-127.0.0.1}:8081:8081
      - ${BIND:-127.0.0.1}:27150:27150/udp
    volumes: ["node2:/data"]

  node3:
    <<: *node
    environment:
      <<: *settings
      ARENAD_NODE_NAME: node3
      ARENAD_SSH_PORT: 2225
      ARENAD_HTTP_PORT: 8082
      ARENAD_UDP_PORT: 27151
    ports:
      - ${BIND:-127.0.0.1}:2225:2225
      - ${BIND:-127.0.0.1}:8082:8082
      - ${BIND:-127.0.0.1}:27151:27151/udp
    volumes: ["node3:/data"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: arenad
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      # By TCP, because the image's first start runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=arenad]
      interval: 2s
      retries: 30
    volumes: ["postgres:/var/lib/postgresql/data"]

  nats:
    image: nats:2
    restart: unless-stopped
    command: [--user, arenad, --pass, "${NATS_PASSWORD}"]

  prometheus:
    extends: {file: compose.base.yaml, service: prometheus}

  grafana:
    extends: {file: compose.base.yaml, service: grafana}

volumes:
  node1:
  node2:
  node3:
  postgres:
  prometheus:
  grafana:
