# From the repository's root: docker build -f deploy/Dockerfile -t headwater:0.1.0 .
# Debian and not Alpine, because the embedded ClickHouse needs glibc.
ARG BASE=node:20.20.2-bookworm-slim

FROM $BASE AS build
WORKDIR /source
COPY . .
# The install ends by building dist/, which holds all the workspaces' code.
RUN npm ci && npm prune --omit=dev --ignore-scripts && rm -r node_modules/@headwater

FROM $BASE
WORKDIR /app
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/dist dist
COPY --from=build --chmod=644 /source/package.json /source/LICENSE ./
RUN ln -s /app/dist/headwater.js /usr/local/bin/headwater && install -d -o node -g node -m 700 /data
# The user "node", by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
ENV HEADWATER_HOST=0.0.0.0 HEADWATER_DATA=/data
EXPOSE 4317 4318
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.HEADWATER_PORT ?? 4318}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["headwater"]
CMD ["serve"]
