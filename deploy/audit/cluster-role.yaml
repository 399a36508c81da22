# The output of `fieldgate manifests audit-role`. Update it with `npm run generate`.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fieldgate-audit
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - netoperator.vmware.com
    resources:
      - namespacenetworkconfigurations
    verbs:
      - list
  - apiGroups:
      - kamaji.clastix.io
    resources:
      - tenantcontrolplanes
    verbs:
      - list
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - list
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - cloudstackclusters
    verbs:
      - list
  - apiGroups:
      - dns.cnrm.cloud.google.com
    resources:
      - dnsrecordsets
    verbs:
      - list
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - list
  - apiGroups:
      - config.fieldgate
    resources:
      - ruleoverrides
    verbs:
      - list
