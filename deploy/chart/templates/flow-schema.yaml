{{- if .Values.watchOverrides }}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata:
  name: {{ print (include "fieldgate.name" $) "-lookups" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 20
    lendablePercent: 0
    limitResponse:
      type: Queue
      queuing:
        queues: 16
        handSize: 4
        queueLengthLimit: 50
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: {{ print (include "fieldgate.name" $) "-lookups" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
spec:
  matchingPrecedence: 700
  priorityLevelConfiguration:
    name: {{ print (include "fieldgate.name" $) "-lookups" | toJson }}
  distinguisherMethod:
    type: ByNamespace
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount:
            name: {{ (include "fieldgate.name" $) | toJson }}
            namespace: {{ .Release.Namespace | toJson }}
      resourceRules:
        - verbs:
            - "*"
          apiGroups:
            - "*"
          resources:
            - "*"
          namespaces:
            - "*"
          clusterScope: true
      nonResourceRules:
        - verbs:
            - "*"
          nonResourceURLs:
            - "*"
{{- end }}
