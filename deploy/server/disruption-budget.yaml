# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fieldgate
  namespace: fieldgate-system
spec:
  minAvailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: fieldgate
