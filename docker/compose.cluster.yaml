# Two servers on PostgreSQL and S3, behind nginx at https://localhost:8443, and a runner. Run `./prepare` first.
name: holdco-cluster

x-holdco: &holdco
  image: holdco
  restart: unless-stopped
  # The drain, and then the time that agents get to stop.
  stop_grace_period: 90s
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-server: &server
  <<: *holdco
  pull_policy: never
  networks: [front, storage]
  depends_on:
    postgres: { condition: service_healthy }
    s3-door: { condition: service_started }
  environment:
    HOLDCO_PUBLIC_URL: ${HOLDCO_PUBLIC_URL:-https://localhost:8443}
    HOLDCO_DATABASE_URL: postgres://holdco:${POSTGRES_PASSWORD:?run ./prepare}@postgres/holdco
    HOLDCO_MASTER_KEY: ${HOLDCO_MASTER_KEY:?run ./prepare}
    HOLDCO_STORAGE_URL: s3://holdco
    HOLDCO_S3_ENDPOINT: http://s3:9000
    HOLDCO_S3_ACCESS_KEY_ID: holdco
    HOLDCO_S3_SECRET_ACCESS_KEY: ${S3_SECRET_ACCESS_KEY:?run ./prepare}
    HOLDCO_TRUSTED_PROXIES: 172.30.31.2
    HOLDCO_METRICS_ADDRESS: 0.0.0.0:9464
    HOLDCO_DRAIN_SECONDS: 60

services:
  server-1:
    <<: *server
    build:
      context: ..
      dockerfile: docker/Dockerfile
    hostname: server-1
    volumes: [server-1:/data]

  server-2:
    <<: *server
    hostname: server-2
    volumes: [server-2:/data]

  # Add a runner in the dashboard, put its token in .env, and start it with `--profile runner`.
  runner:
    <<: *holdco
    pull_policy: never
    profiles: [runner]
    command: [runner]
    networks: [front]
    depends_on: [proxy]
    environment:
      HOLDCO_RUNNER_URL: http://proxy:8080
      HOLDCO_RUNNER_JOIN_TOKEN: ${HOLDCO_RUNNER_JOIN_TOKEN:-}
    healthcheck: { disable: true }
    volumes: [runner:/data, runner-home:/home/holdco]

  proxy:
    image: nginx:1.28
    restart: unless-stopped
    depends_on: [server-1, server-2]
    ports:
      - 127.0.0.1:8443:8443
    networks:
      front: { ipv4_address: 172.30.31.2 }
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/nginx/tls:ro

  postgres:
    image: postgres:17
    restart: unless-stopped
    networks: [storage]
    environment:
      POSTGRES_USER: holdco
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./prepare}
    healthcheck:
      # Over TCP, which is closed while the first start sets the database up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, holdco]
      interval: 5s
      start_period: 60s
    volumes: [postgres:/var/lib/postgresql/data]

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    networks: [storage]
    # Its other ports ask for no key, so all stay on loopback, where no agent reaches them. s3-door opens the one.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.volumeSizeLimitMB=1024 -volume.max=0
      -s3 -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: holdco
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_ACCESS_KEY:?run ./prepare}
    healthcheck:
      # It also makes the bucket.
      test:
        - CMD-SHELL
        - >-
          printf 's3.bucket.create -name holdco\n' | weed shell -master 127.0.0.1:9333;
          echo s3.bucket.list | weed shell -master 127.0.0.1:9333 | grep -q holdco && nc -z 127.0.0.1 8333
      interval: 10s
      start_period: 60s
    volumes: [s3:/data]

  s3-door:
    image: nginx:1.28
    restart: unless-stopped
    network_mode: service:s3
    depends_on:
      s3: { condition: service_healthy, restart: true }
    configs: [{ source: s3-door, target: /etc/nginx/nginx.conf }]

configs:
  s3-door:
    content: |
      events {}
      stream { server { listen 9000; proxy_pass 127.0.0.1:8333; } }

networks:
  front:
    ipam:
      config: [{ subnet: 172.30.31.0/24, ip_range: 172.30.31.128/25 }]
  storage:
    internal: true

volumes:
  server-1:
  server-2:
  runner:
  runner-home:
  postgres:
  s3:
