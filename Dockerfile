FROM docker.io/library/node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts/bundle.ts scripts/
COPY lib lib
COPY src src
RUN npx tsx scripts/bundle.ts /app

# One image holds every program: a pod runs `node /app/NAME.mjs`.
FROM docker.io/library/node:22-bookworm-slim
COPY --from=build /app /app
USER 65532:65532
ENTRYPOINT ["node"]
CMD ["/app/hypershift-operator.mjs"]
