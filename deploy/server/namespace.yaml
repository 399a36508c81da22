# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.
apiVersion: v1
kind: Namespace
metadata:
  name: fieldgate-system
  labels:
    app.kubernetes.io/name: fieldgate
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
