# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.
apiVersion: v1
kind: Service
metadata:
  name: fieldgate
  namespace: fieldgate-system
  labels:
    app.kubernetes.io/name: fieldgate
spec:
  selector:
    app.kubernetes.io/name: fieldgate
  ports:
    - name: https
      port: 443
      targetPort: https
    - name: metrics
      port: 8081
      targetPort: probes
