# A whole site on one host. It needs .env and tls/ beside it: see docs/operators/deploy.md.

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # Unlike the default, it bounds its files.

x-tenguess: &tenguess
  <<: *service
  build:
    context: ../..
    dockerfile: deploy/docker/Dockerfile
    args:
      LANGUAGES: ${LANGUAGES:-function}
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  ulimits:
    nofile: 16384
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

x-settings: &settings
  TENGUESS_DATABASE_URL: postgresql://tenguess:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/tenguess
  TENGUESS_BROKER_URL: redis://tenguess:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379/0

services:
  site:
    <<: *tenguess
    command: [serve]
    stop_grace_period: 20s # It finishes the requests that have arrived.
    environment:
      <<: *settings
      TENGUESS_TRUSTED_PROXIES: 172.29.71.3
      TENGUESS_METRICS_TOKEN: ${TENGUESS_METRICS_TOKEN:-}
    volumes: ["site:/var/lib/tenguess"]
    networks:
      front: {ipv4_address: 172.29.71.2}
      back: {}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 30s

  worker:
    <<: *tenguess
    command: [worker]
    environment:
      <<: *settings
      TENGUESS_WORKERS: ${TENGUESS_WORKERS:-}
    volumes: ["worker:/var/lib/tenguess"]
    networks: [back]
    stop_grace_period: 10m # SIGTERM drains it.
    security_opt:
      - no-new-privileges:true
      # Each of Docker's three defaults keeps bubblewrap from making a sandbox.
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
      # For a cgroup for each sandbox. Remove this line on cgroup v1, or before Docker 28.
      - writable-cgroups=true

  postgres:
    <<: *service
    image: postgres:15
    command: [postgres, -c, max_connections=300] # Two for each of the worker's slots, and the site's.
    environment:
      POSTGRES_USER: tenguess
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [back]
    shm_size: 256m
    healthcheck:
      # By TCP, since the server that sets up a new database answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tenguess]
      interval: 5s
      start_period: 60s

  redis:
    <<: *service
    image: redis:7
    user: redis
    read_only: true
    cap_drop: [ALL]
    command:
      - redis-server
      - /etc/redis/tenguess.conf
      - --bind
      - 0.0.0.0
      - --user
      - tenguess
      - "on"
      - ">${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}"
      - "~*"
      - "&*"
      - +@all
      - -@admin
    volumes: ["../redis/tenguess.conf:/etc/redis/tenguess.conf:ro"]
    networks: [back]

  proxy:
    <<: *service
    image: nginx:stable
    ports: ["80:80", "443:443"]
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
      - ../nginx/tenguess.conf:/etc/nginx/tenguess.conf:ro
      - ./tls:/etc/tenguess/tls:ro
    networks:
      public: {}
      front: {ipv4_address: 172.29.71.3}
    depends_on: [site]

networks:
  public: {}
  front:
    internal: true
    ipam:
      config: [{subnet: 172.29.71.0/29}]
  back:
    internal: true

volumes:
  site: {}
  worker: {}
  postgres: {}
