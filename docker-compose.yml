# Headwater on one machine, with Kafka and ClickHouse. docs/operations.md says how to make the three secrets.
# For single sign-on, add deploy/compose.sign-on.yml.
name: headwater

x-settings: &settings
  HEADWATER_SECRET: ${HEADWATER_SECRET:?see docs/operations.md}
  HEADWATER_KAFKA_BROKERS: kafka:9092
  HEADWATER_KAFKA_REPLICAS: "1"
  HEADWATER_CLICKHOUSE_URL: http://clickhouse:8123
  HEADWATER_CLICKHOUSE_USER: headwater
  HEADWATER_CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?see docs/operations.md}
  HEADWATER_PUBLIC_URL: ${HEADWATER_PUBLIC_URL:-http://127.0.0.1:4318}
  HEADWATER_AUTH: required
  # An RFC 3161 authority that time-stamps the audit log. With none, nothing is sent.
  HEADWATER_TSA_URL: ${HEADWATER_TSA_URL:-}
  HEADWATER_TSA_CREDENTIALS: ${HEADWATER_TSA_CREDENTIALS:-}

x-service: &service
  restart: unless-stopped
  # Headwater gives the requests in flight 20 s, and then finishes its writes.
  stop_grace_period: 45s
  logging:
    driver: local

x-role: &role
  <<: *service
  build:
    context: .
    dockerfile: deploy/Dockerfile
  environment: *settings
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    kafka: { condition: service_healthy }
    clickhouse: { condition: service_healthy }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:4318/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
    interval: 10s
    timeout: 10s
    start_period: 60s

services:
  headwater:
    <<: *role
    command: [serve, --roles, "collector,api"]
    environment:
      <<: *settings
      HEADWATER_ADMIN_KEY: ${HEADWATER_ADMIN_KEY:?see docs/operations.md}
    ports:
      - 127.0.0.1:4317:4317
      - 127.0.0.1:4318:4318

  writer:
    <<: *role
    command: [serve, --roles, writer]

  analyzer:
    <<: *role
    command: [serve, --roles, analyzer]

  # It asks for no password, so it has no published port.
  kafka:
    <<: *service
    image: apache/kafka:4.2.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://0.0.0.0:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_HOURS: 168
      # With no replica, only the disk can stand behind an acknowledgement.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, bash, -c, ": < /dev/tcp/127.0.0.1/9092"]
      interval: 5s
      start_period: 60s

  clickhouse:
    <<: *service
    image: clickhouse/clickhouse-server:26.7
    environment:
      CLICKHOUSE_USER: headwater
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?see docs/operations.md}
    ulimits:
      nofile: 262144
    volumes:
      - clickhouse:/var/lib/clickhouse
      - ./deploy/clickhouse-logs.xml:/etc/clickhouse-server/config.d/logs.xml:ro
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8123/ping"]
      interval: 5s
      start_period: 60s

volumes:
  kafka:
  clickhouse:
