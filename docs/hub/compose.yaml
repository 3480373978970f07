# Two replicas of the hub, on ports 7343 and 7344 of loopback. See ../hub.md.
name: decisions-hub
services:
  hub:
    build:
      context: ../..
      dockerfile_inline: |
        FROM python:3.13-slim
        COPY pyproject.toml README.md /source/
        COPY hooks /source/hooks
        COPY neuro_decisions /source/neuro_decisions
        RUN pip install --no-cache-dir "/source[hub]" && useradd -m hub \
            && install -d -o hub /home/hub/.cache
        USER hub
        ENTRYPOINT ["neuro-decisions", "hub"]
    command: [serve, --host, 0.0.0.0]
    environment:
      NEURO_DECISIONS_HUB_DATABASE: postgresql://hub@postgres/hub
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose one}
      NEURO_DECISIONS_HUB_QDRANT: http://qdrant:6333
    ports: ["127.0.0.1:7343-7344:7343"]
    volumes: ["model:/home/hub/.cache"]
    deploy:
      replicas: 2
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:7343/api/v1/health')"]
    depends_on:
      postgres: {condition: service_healthy}
      qdrant: {condition: service_started}
    restart: unless-stopped
  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: hub
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, hub]
      interval: 5s
    restart: unless-stopped
  qdrant:
    image: qdrant/qdrant:v1.20.1
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]
    restart: unless-stopped
volumes:
  model:
  postgres:
  qdrant:
