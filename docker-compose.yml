name: ctc

x-ctc: &ctc
  build: .
  init: true
  environment:
    CTC_DATABASE_URL: postgresql+psycopg://ctc@postgres/ctc
    # Kept out of the URL, where some characters would need escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    CTC_BROKER_URL: redis://redis/0
    CTC_PUBLIC_URL: ${CTC_PUBLIC_URL:-}
    CTC_CORS_ORIGINS: ${CTC_CORS_ORIGINS:-}
    CTC_UNUSED_UPLOAD_DAYS: ${CTC_UNUSED_UPLOAD_DAYS:-}
  volumes:
    - data:/data

x-after-migration: &after-migration
  restart: unless-stopped
  stop_grace_period: 15s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: ctc
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that runs during first set-up listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, ctc]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes"]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 12

  migrate:
    <<: *ctc
    command: [ctc, migrate]
    depends_on:
      postgres: {condition: service_healthy}

  # It starts only once there is a key: docker compose run --rm migrate ctc keys create NAME --scope write
  api:
    <<: [*ctc, *after-migration]
    command: [ctc, serve, --no-worker, --no-migrate]
    ports:
      # Keys travel in the clear, so other machines should come through a proxy that speaks TLS.
      - ${CTC_PUBLISH:-127.0.0.1}:${CTC_PORT:-8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import os, urllib.request as web; web.urlopen(f"http://127.0.0.1:{os.getenv('CTC_PORT', 8000)}/readyz")
      interval: 10s
      timeout: 8s
      start_period: 30s

  worker:
    <<: [*ctc, *after-migration]
    command: [ctc, worker]
    healthcheck:
      test: [CMD, ctc, health]
      interval: 30s
      timeout: 20s
      start_period: 60s

volumes:
  data:
  postgres:
  redis:
