{{- if gt (int .Values.replicaCount) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
spec:
  minAvailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ (include "fieldgate.name" $) | toJson }}
{{- end }}
