# From the repository's root: docker build --file docker/Dockerfile --tag holdco .

FROM node:26-trixie-slim AS dashboard
WORKDIR /source/ui
COPY ui/package.json ui/package-lock.json ./
RUN npm ci --no-audit --no-fund
COPY . /source
RUN npm run build -- --emptyOutDir --outDir /dashboard

FROM rust:1.100-trixie AS server
WORKDIR /source
COPY . .
COPY --from=dashboard /dashboard /dashboard
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    HOLDCO_UI_DIST=/dashboard cargo build --release --locked --bin holdco \
    && cp target/release/holdco /holdco

# Agents work in this image, so build your own from it with the toolchains that they need.
FROM node:26-trixie-slim
ARG AGENT_CLIS="@anthropic-ai/claude-code@2.1.361 @openai/codex@0.182.0"
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git openssh-client procps python3 tini \
    && rm -rf /var/lib/apt/lists/*
# Claude Code and OpenCode put their binary in place with an install script, which npm wants to be allowed by name.
RUN if [ -n "$AGENT_CLIS" ]; then \
        npm install --global --no-audit --no-fund --allow-scripts="$(echo $AGENT_CLIS | tr ' ' ,)" $AGENT_CLIS \
        && npm cache clean --force; \
    fi
RUN useradd --uid 10001 --user-group --create-home holdco \
    && install --directory --owner holdco --group holdco /data
COPY --from=server /holdco /usr/local/bin/holdco
ENV HOLDCO_DATA_DIR=/data \
    HOLDCO_RUNNER_DIR=/data \
    HOLDCO_HOST=0.0.0.0 \
    HOLDCO_SANDBOX_HIDDEN=/run/secrets \
    HOME=/home/holdco \
    LANG=C.UTF-8
USER 10001:10001
WORKDIR /home/holdco
VOLUME /data
EXPOSE 3100
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["curl", "--fail", "--silent", "http://127.0.0.1:3100/api/health/ready"]
ENTRYPOINT ["tini", "--", "holdco"]
CMD ["serve"]
