# Needs TZ, POSTGRES_PASSWORD and STOCKHOLD_ADMIN_KEY, in the environment or in .env.
# `openssl rand -hex 32` makes a good value for each of the last two.

x-stockhold: &stockhold
  build: .
  init: true
  restart: unless-stopped
  # Time to answer every accepted request before the container is killed.
  stop_grace_period: 30s
  environment:
    DATABASE_URL: postgres://stockhold@postgres/stockhold
    # Apart from the URL, so that no character of it needs escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a long random value}
    REDIS_URL: redis://redis
    STOCKHOLD_ADMIN_KEY: ${STOCKHOLD_ADMIN_KEY:?set STOCKHOLD_ADMIN_KEY to 32 or more random characters}
    # Lots expire at this zone's midnight.
    TZ: ${TZ:?set TZ to the time zone of the shop, such as Pacific/Auckland}
    STOCKHOLD_HOLD_SECONDS:
    STOCKHOLD_WEBHOOK_ALLOW:
    STOCKHOLD_RETENTION_DAYS:
    STOCKHOLD_POOL_SIZE:
    STOCKHOLD_LOG_LEVEL:
    OTEL_EXPORTER_OTLP_ENDPOINT:
    OTEL_EXPORTER_OTLP_HEADERS:
    OTEL_EXPORTER_OTLP_PROTOCOL:
    OTEL_SERVICE_NAME:
    OTEL_TRACES_SAMPLER:
    OTEL_TRACES_SAMPLER_ARG:
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  api:
    <<: *stockhold
    command: [serve, --role, api]
    ports:
      - '${API_ADDRESS:-127.0.0.1:3000}:3000'

  worker:
    <<: *stockhold
    command: [serve, --role, worker]

  postgres:
    image: postgres:18
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=256MB, -c, max_wal_size=2GB, -c, max_connections=200]
    shm_size: 256mb
    environment:
      POSTGRES_USER: stockhold
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a long random value}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --data-checksums
    volumes:
      # The image refuses to start on a volume that holds version 17's data; CHANGELOG.md says how to move it.
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the temporary server of the first start already answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=stockhold]
      interval: 5s
      retries: 12

  redis:
    image: redis:8
    restart: unless-stopped
    # BullMQ breaks if a key is evicted.
    command: [redis-server, --maxmemory-policy, noeviction, --appendonly, 'yes']
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 12

volumes:
  postgres:
  redis:
