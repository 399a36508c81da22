---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: {{ .Release.Name | toJson }}
spec:
  selector:
    app.kubernetes.io/name: {{ .Release.Name | toJson }}
  ports:
    - name: https
      port: 443
      targetPort: https
    - name: metrics
      port: 8081
      targetPort: probes
