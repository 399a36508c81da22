{{- if (and (lookup "v1" "ServiceAccount" "default" "default") (gt (int .Values.replicaCount) 0)) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  annotations:
    helm.sh/hook: pre-upgrade,pre-rollback,post-upgrade,post-rollback
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
  annotations:
    helm.sh/hook: pre-upgrade,pre-rollback,post-upgrade,post-rollback
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
rules:
  - apiGroups:
      - apps
    resources:
      - deployments
    resourceNames:
      - {{ (include "fieldgate.name" $) | toJson }}
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
  - apiGroups:
      - ""
    resources:
      - pods/log
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
  annotations:
    helm.sh/hook: pre-upgrade,pre-rollback,post-upgrade,post-rollback
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
    namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
  annotations:
    helm.sh/hook: pre-upgrade,pre-rollback,post-upgrade,post-rollback
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
rules:
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingwebhookconfigurations
    resourceNames:
      - {{ (include "fieldgate.name" $) | toJson }}
    verbs:
      - get
      - patch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
      - rolebindings
      - clusterroles
      - clusterrolebindings
    resourceNames:
      - {{ print (include "fieldgate.name" $) "-previous" | toJson }}
    verbs:
      - list
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
  annotations:
    helm.sh/hook: pre-upgrade,pre-rollback,post-upgrade,post-rollback
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
    namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ print (include "fieldgate.name" $) "-before" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  annotations:
    helm.sh/hook: pre-upgrade,pre-rollback
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      serviceAccountName: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
      restartPolicy: Never
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      {{- if .Values.imagePullSecrets }}
      imagePullSecrets: {{ .Values.imagePullSecrets | toJson }}
      {{- end }}
      {{- if .Values.nodeSelector }}
      nodeSelector: {{ .Values.nodeSelector | toJson }}
      {{- end }}
      {{- if .Values.tolerations }}
      tolerations: {{ .Values.tolerations | toJson }}
      {{- end }}
      {{- if .Values.priorityClassName }}
      priorityClassName: {{ .Values.priorityClassName | toJson }}
      {{- end }}
      containers:
        - name: fieldgate
          args:
            - helm-hook
            - before
            - {{ print "--name=" (include "fieldgate.name" $) | toJson }}
            - {{ print "--namespace=" .Release.Namespace | toJson }}
            - namespacenetworkconfigurations.netoperator.vmware.com.fieldgate
            - tenantcontrolplanes.kamaji.clastix.io.fieldgate
            - services.core.fieldgate
            - cloudstackclusters.infrastructure.cluster.x-k8s.io.fieldgate
            - dnsrecordsets.dns.cnrm.cloud.google.com.fieldgate
            {{- if .Values.watchOverrides }}
            - ruleoverrides.config.fieldgate.fieldgate
            {{- end }}
          image: {{ (include "fieldgate.image" $) | toJson }}
          {{- if .Values.imagePullPolicy }}
          imagePullPolicy: {{ .Values.imagePullPolicy | toJson }}
          {{- end }}
          {{- if .Values.resources }}
          resources: {{ .Values.resources | toJson }}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ print (include "fieldgate.name" $) "-after" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  annotations:
    helm.sh/hook: post-upgrade,post-rollback
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      serviceAccountName: {{ print (include "fieldgate.name" $) "-upgrade" | toJson }}
      restartPolicy: Never
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      {{- if .Values.imagePullSecrets }}
      imagePullSecrets: {{ .Values.imagePullSecrets | toJson }}
      {{- end }}
      {{- if .Values.nodeSelector }}
      nodeSelector: {{ .Values.nodeSelector | toJson }}
      {{- end }}
      {{- if .Values.tolerations }}
      tolerations: {{ .Values.tolerations | toJson }}
      {{- end }}
      {{- if .Values.priorityClassName }}
      priorityClassName: {{ .Values.priorityClassName | toJson }}
      {{- end }}
      containers:
        - name: fieldgate
          args:
            - helm-hook
            - after
            - {{ print "--name=" (include "fieldgate.name" $) | toJson }}
            - {{ print "--namespace=" .Release.Namespace | toJson }}
          image: {{ (include "fieldgate.image" $) | toJson }}
          {{- if .Values.imagePullPolicy }}
          imagePullPolicy: {{ .Values.imagePullPolicy | toJson }}
          {{- end }}
          {{- if .Values.resources }}
          resources: {{ .Values.resources | toJson }}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
{{- end }}
