{{- if not .Values.certManager.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ .Release.Name | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    resourceNames:
      - {{ print .Release.Name "-tls" | toJson }}
    verbs:
      - get
      - watch
      - update
      - patch
      - create
{{- end }}
{{- if not .Values.certManager.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .Release.Name | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ .Release.Name | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ .Release.Name | toJson }}
    namespace: {{ .Release.Namespace | toJson }}
{{- end }}
{{- if not .Values.certManager.enabled }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ print .Release.Name "-tls" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
type: Opaque
{{- end }}
{{- if .Values.certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ print .Release.Name "-self-signed" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
spec:
  selfSigned: {}
{{- end }}
{{- if .Values.certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ print .Release.Name "-ca" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
spec:
  isCA: true
  commonName: {{ print .Release.Name "-ca" | toJson }}
  secretName: {{ print .Release.Name "-ca" | toJson }}
  duration: 87600h
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
  issuerRef:
    name: {{ print .Release.Name "-self-signed" | toJson }}
{{- end }}
{{- if .Values.certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ print .Release.Name "-ca" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
spec:
  ca:
    secretName: {{ print .Release.Name "-ca" | toJson }}
{{- end }}
{{- if .Values.certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ print .Release.Name "-serving" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
spec:
  secretName: {{ print .Release.Name "-serving" | toJson }}
  dnsNames:
    - {{ print .Release.Name "." .Release.Namespace ".svc" | toJson }}
  usages:
    - digital signature
    - server auth
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    name: {{ print .Release.Name "-ca" | toJson }}
{{- end }}
