# One server on SQLite, at http://localhost:3100. `docker compose logs` has the link to sign in with.
name: holdco

services:
  holdco:
    image: holdco
    build:
      context: ..
      dockerfile: docker/Dockerfile
    restart: unless-stopped
    ports:
      - 127.0.0.1:3100:3100
    environment:
      HOLDCO_PUBLIC_URL: ${HOLDCO_PUBLIC_URL:-http://localhost:3100}
      HOLDCO_DRAIN_SECONDS: 60
    # The drain, and then the time that agents get to stop.
    stop_grace_period: 90s
    volumes:
      - data:/data
      - home:/home/holdco
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

volumes:
  data:
  home:
