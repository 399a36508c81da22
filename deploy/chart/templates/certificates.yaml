{{- if not .Values.certManager.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    resourceNames:
      - {{ print (include "fieldgate.name" $) "-tls" | toJson }}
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
  name: {{ (include "fieldgate.name" $) | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ (include "fieldgate.name" $) | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ (include "fieldgate.name" $) | toJson }}
    namespace: {{ .Release.Namespace | toJson }}
{{- end }}
{{- if not .Values.certManager.enabled }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ print (include "fieldgate.name" $) "-tls" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
type: Opaque
{{- end }}
{{- if .Values.certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ print (include "fieldgate.name" $) "-self-signed" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
spec:
  selfSigned: {}
{{- end }}
{{- if .Values.certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ print (include "fieldgate.name" $) "-ca" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
spec:
  isCA: true
  commonName: {{ print (include "fieldgate.name" $) "-ca" | toJson }}
  secretName: {{ print (include "fieldgate.name" $) "-ca" | toJson }}
  duration: 87600h
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
  issuerRef:
    name: {{ print (include "fieldgate.name" $) "-self-signed" | toJson }}
{{- end }}
{{- if .Values.certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ print (include "fieldgate.name" $) "-ca" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
spec:
  ca:
    secretName: {{ print (include "fieldgate.name" $) "-ca" | toJson }}
{{- end }}
{{- if .Values.certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ print (include "fieldgate.name" $) "-serving" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
spec:
  secretName: {{ print (include "fieldgate.name" $) "-serving" | toJson }}
  dnsNames:
    - {{ print (include "fieldgate.name" $) "." .Release.Namespace ".svc" | toJson }}
  usages:
    - digital signature
    - server auth
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    name: {{ print (include "fieldgate.name" $) "-ca" | toJson }}
{{- end }}
