---
apiVersion: v1
kind: Service
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: {{ (include "fieldgate.name" $) | toJson }}
spec:
  selector:
    app.kubernetes.io/name: {{ (include "fieldgate.name" $) | toJson }}
  ports:
    - name: https
      port: 443
      targetPort: https
    - name: metrics
      port: 8081
      targetPort: probes
