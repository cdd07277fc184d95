FROM node:24-slim AS build
WORKDIR /app
# Every native module in use ships its binaries, so no install script needs to run.
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN ln -s /app/dist/bin/limber.js /usr/local/bin/limber && install -d -o node -g node /data

USER node
ENV LIMBER_DATA_DIR=/data
VOLUME /data
EXPOSE 8080

# Inside a container the service listens on every address, so it has a token: the given one, or the one it saved.
HEALTHCHECK --interval=15s --timeout=5s --start-period=15s CMD ["node", "--input-type=module", "--eval", "import { readFileSync } from 'node:fs'; const { LIMBER_TOKEN, LIMBER_DATA_DIR } = process.env; const token = LIMBER_TOKEN || readFileSync(LIMBER_DATA_DIR + '/token', 'utf8').trim(); const { ok } = await fetch('http://127.0.0.1:8080/api/health', { headers: { authorization: 'Bearer ' + token } }); process.exit(ok ? 0 : 1);"]

ENTRYPOINT ["limber"]
CMD ["serve", "--host", "0.0.0.0", "--rig", "mock-serial"]
