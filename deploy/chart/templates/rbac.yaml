---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Name | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingwebhookconfigurations
    resourceNames:
      - {{ .Release.Name | toJson }}
    verbs:
      - get
      - watch
      {{- if not .Values.certManager.enabled }}
      - patch
      {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .Release.Name | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ .Release.Name | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ .Release.Name | toJson }}
    namespace: {{ .Release.Namespace | toJson }}
