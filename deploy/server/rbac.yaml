# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: fieldgate
  namespace: fieldgate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingwebhookconfigurations
    resourceNames:
      - fieldgate
    verbs:
      - get
      - watch
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fieldgate
subjects:
  - kind: ServiceAccount
    name: fieldgate
    namespace: fieldgate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fieldgate
  namespace: fieldgate-system
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    resourceNames:
      - fieldgate-tls
    verbs:
      - get
      - watch
      - update
      - patch
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: fieldgate
  namespace: fieldgate-system
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: fieldgate
subjects:
  - kind: ServiceAccount
    name: fieldgate
    namespace: fieldgate-system
