# The server fills it. With no `data` key here, applying again keeps the certificates.
apiVersion: v1
kind: Secret
metadata:
  name: fieldgate-tls
  namespace: fieldgate-system
type: Opaque
