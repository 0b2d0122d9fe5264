# Windlass on one machine. It has no default secrets: docs/deployment.md says how to make .env.
name: windlass

x-environment: &environment
  WINDLASS_REDIS: redis://:${REDIS_PASSWORD:?set it in .env, to the output of openssl rand -hex 32}@redis:6379
  WINDLASS_CONFIG: /etc/windlass/windlass.yaml

x-health: &health
  test: [CMD, curl, -fsS, "http://127.0.0.1:8081/health/readiness"]
  interval: 10s
  timeout: 10s
  start_period: 1m

x-logging: &logging
  driver: local

x-role: &role
  image: windlass
  pull_policy: never
  environment: *environment
  volumes:
    - ./windlass.yaml:/etc/windlass/windlass.yaml:ro
  # So that Redis stops last, and a draining worker can still record its jobs.
  depends_on: [redis]
  healthcheck: *health
  restart: unless-stopped
  stop_grace_period: 40s
  mem_limit: 768m
  logging: *logging
  read_only: true
  # Netty unpacks its native library here.
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  redis:
    image: redis:8
    command: [
      redis-server,
      --requirepass, "${REDIS_PASSWORD:?set it in .env, to the output of openssl rand -hex 32}",
      --appendonly, "yes",
      --appendfsync, always,
      --maxmemory, "${REDIS_MAXMEMORY:-1gb}",
      --maxmemory-policy, noeviction,
    ]
    volumes:
      - redis:/data
    restart: unless-stopped
    stop_grace_period: 1m
    logging: *logging

  api:
    <<: *role
    command: [api]
    environment:
      <<: *environment
      WINDLASS_TOKENS: ${WINDLASS_TOKENS:?set it in .env, to role:secret,...}
    # It speaks plain HTTP, so it is published only to this machine, for a proxy that adds TLS.
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *health
      test: [CMD, curl, -fsS, "http://127.0.0.1:8080/health/readiness"]

  scheduler:
    <<: *role
    command: [scheduler]
    deploy: {replicas: 2}

  worker:
    <<: *role
    command: [worker]

volumes:
  redis:
