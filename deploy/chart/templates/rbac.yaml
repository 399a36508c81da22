{{- if .Values.watchOverrides }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingwebhookconfigurations
    resourceNames:
      - {{ (include "fieldgate.name" $) | toJson }}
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
  name: {{ (include "fieldgate.name" $) | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ (include "fieldgate.name" $) | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ (include "fieldgate.name" $) | toJson }}
    namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ print (include "fieldgate.name" $) "-rules" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - list
      - watch
  - apiGroups:
      - config.fieldgate
    resources:
      - ruleoverrides
    verbs:
      - list
      - watch
  - apiGroups:
      - config.fieldgate
    resources:
      - ruleoverrides/status
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ print (include "fieldgate.name" $) "-rules" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ print (include "fieldgate.name" $) "-rules" | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ (include "fieldgate.name" $) | toJson }}
    namespace: {{ .Release.Namespace | toJson }}
{{- else }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingwebhookconfigurations
    resourceNames:
      - {{ (include "fieldgate.name" $) | toJson }}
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
  name: {{ (include "fieldgate.name" $) | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ (include "fieldgate.name" $) | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ (include "fieldgate.name" $) | toJson }}
    namespace: {{ .Release.Namespace | toJson }}
{{- end }}
