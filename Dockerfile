ARG BUILD_IMAGE=node:26-slim
ARG RUNTIME_IMAGE=node:26-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts/bundle.js scripts/
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM ${RUNTIME_IMAGE}
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
# Numeric, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
EXPOSE 9443 8081
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve"]
