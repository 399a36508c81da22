# Run `npm run build` first.
ARG FIELDGATE_IMAGE=fieldgate
FROM ${FIELDGATE_IMAGE}
# Below /app, `import "fieldgate"` finds the server's own copy.
COPY dist /app/validators
ENV FIELDGATE_VALIDATORS=/app/validators/validators.js
