{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  {{- if .Values.serviceMonitor.labels }}
  labels: {{ .Values.serviceMonitor.labels | toJson }}
  {{- end }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ (include "fieldgate.name" $) | toJson }}
  endpoints:
    - port: metrics
{{- end }}
