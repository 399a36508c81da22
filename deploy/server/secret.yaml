# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.
apiVersion: v1
kind: Secret
metadata:
  name: fieldgate-tls
  namespace: fieldgate-system
type: Opaque
