# Only for rules that are too large for a ConfigMap. Run `npm run bundle` first.
ARG FIELDGATE_IMAGE=fieldgate
FROM ${FIELDGATE_IMAGE}
COPY validators.mjs /app/rules/
ENV FIELDGATE_VALIDATORS=/app/rules/validators.mjs
