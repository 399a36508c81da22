apiVersion: v1
kind: ServiceAccount
metadata:
  name: fieldgate
  namespace: fieldgate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fieldgate
  namespace: fieldgate-system
rules:
  # With a name, `create` allows no POST: only the server-side apply that brings a deleted Secret back.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [fieldgate-tls]
    verbs: [get, watch, update, patch, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: fieldgate
  namespace: fieldgate-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: fieldgate
subjects:
  - kind: ServiceAccount
    name: fieldgate
    namespace: fieldgate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fieldgate
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [fieldgate]
    verbs: [get, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fieldgate
subjects:
  - kind: ServiceAccount
    name: fieldgate
    namespace: fieldgate-system
