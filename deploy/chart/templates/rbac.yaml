---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
