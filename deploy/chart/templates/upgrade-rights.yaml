{{- $name := (include "fieldgate.name" $) }}
{{- $registration := and .Release.IsUpgrade (and (lookup "v1" "ServiceAccount" "default" "default") (gt (int .Values.replicaCount) 0)) (lookup "admissionregistration.k8s.io/v1" "ValidatingWebhookConfiguration" "" $name) }}
{{- if $registration }}
{{- $rights := dict }}
{{- range $kind := list "ClusterRole" "Role" }}
{{- range (lookup "rbac.authorization.k8s.io/v1" $kind "" "").items }}
{{- $isOurs := eq (dig "metadata" "labels" "app.kubernetes.io/name" "" .) "fieldgate" }}
{{- if and $isOurs (has .metadata.name (list (print $name "-rules") (print $name "-claims") (print $name "-previous"))) }}
{{- $namespace := .metadata.namespace | default "" }}
{{- $_ := concat (get $rights $namespace | default list) (.rules | default list) | uniq | set $rights $namespace }}
{{- end }}
{{- end }}
{{- end }}
{{- range $namespace, $rules := $rights }}
{{- if not $namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ print $name "-previous" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
  annotations:
    helm.sh/hook: pre-upgrade
  ownerReferences:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      name: {{ $name | toJson }}
      uid: {{ $registration.metadata.uid | toJson }}
rules: {{ $rules | toJson }}
{{- end }}
{{- if not $namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ print $name "-previous" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
  annotations:
    helm.sh/hook: pre-upgrade
  ownerReferences:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      name: {{ $name | toJson }}
      uid: {{ $registration.metadata.uid | toJson }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ print $name "-previous" | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ $name | toJson }}
    namespace: {{ $.Release.Namespace | toJson }}
{{- end }}
{{- if and $namespace (eq (lookup "v1" "Namespace" "" $namespace | dig "status" "phase" "") "Active") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ print $name "-previous" | toJson }}
  namespace: {{ $namespace | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
  annotations:
    helm.sh/hook: pre-upgrade
  ownerReferences:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      name: {{ $name | toJson }}
      uid: {{ $registration.metadata.uid | toJson }}
rules: {{ $rules | toJson }}
{{- end }}
{{- if and $namespace (eq (lookup "v1" "Namespace" "" $namespace | dig "status" "phase" "") "Active") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ print $name "-previous" | toJson }}
  namespace: {{ $namespace | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
  annotations:
    helm.sh/hook: pre-upgrade
  ownerReferences:
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      name: {{ $name | toJson }}
      uid: {{ $registration.metadata.uid | toJson }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ print $name "-previous" | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ $name | toJson }}
    namespace: {{ $.Release.Namespace | toJson }}
{{- end }}
{{- end }}
{{- end }}
