FROM node:26-trixie-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:26-trixie-slim
# pg_dump and pg_restore, for `stockhold backup` and `stockhold restore`. They must be as new as the server,
# and Debian 13 has only version 17, so they come from the PostgreSQL project's repository.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates postgresql-common \
    && /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y \
    && apt-get install -y --no-install-recommends postgresql-client-18 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
RUN ln -s /app/dist/src/hosts/cli/main.js /usr/local/bin/stockhold
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000
# A container's UTC is nobody's choice, so the first start asks for the shop's zone.
ENV TZ=Etc/Unknown
USER node
WORKDIR /home/node
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["stockhold"]
CMD ["serve"]
