{{- if .Values.watchOverrides }}
{{- if .Values.audit.enabled }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
{{- end }}
{{- if .Values.audit.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - netoperator.vmware.com
    resources:
      - namespacenetworkconfigurations
    verbs:
      - list
      - watch
  - apiGroups:
      - kamaji.clastix.io
    resources:
      - tenantcontrolplanes
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - list
      - watch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - cloudstackclusters
    verbs:
      - list
      - watch
  - apiGroups:
      - dns.cnrm.cloud.google.com
    resources:
      - dnsrecordsets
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
      - ""
    resources:
      - namespaces
    verbs:
      - list
      - watch
  {{- if and (.Values.audit.reports) (eq .Values.audit.reportGroup "openreports.io") }}
  - apiGroups:
      - openreports.io
    resources:
      - reports
      - clusterreports
    verbs:
      - list
      - watch
      - create
      - update
      - delete
  {{- end }}
  {{- if and (.Values.audit.reports) (eq .Values.audit.reportGroup "wgpolicyk8s.io") }}
  - apiGroups:
      - wgpolicyk8s.io
    resources:
      - policyreports
      - clusterpolicyreports
    verbs:
      - list
      - watch
      - create
      - update
      - delete
  {{- end }}
{{- end }}
{{- if .Values.audit.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
    namespace: {{ .Release.Namespace | toJson }}
{{- end }}
{{- if .Values.audit.enabled }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
spec:
  selector:
    app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  ports:
    - name: metrics
      port: 8081
      targetPort: probes
{{- end }}
{{- if .Values.audit.enabled }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  {{- if regexMatch "[$][{$]" (list .Values.audit.extraArgs | toJson) }}
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
  {{- end }}
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
    spec:
      serviceAccountName: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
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
        - name: audit
          image: {{ (include "fieldgate.image" $) | toJson }}
          {{- if .Values.imagePullPolicy }}
          imagePullPolicy: {{ .Values.imagePullPolicy | toJson }}
          {{- end }}
          {{- if .Values.audit.resources }}
          resources: {{ .Values.audit.resources | toJson }}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          args:
            - audit
            - --watch
            - {{ print "--name=" (include "fieldgate.name" $) | toJson }}
            - {{ print "--exempt-namespace=" .Release.Namespace | toJson }}
            {{- if .Values.audit.reports }}
            - {{ print "--report-group=" .Values.audit.reportGroup | toJson }}
            {{- end }}
            {{- range .Values.audit.extraArgs }}
            - {{ . | toJson }}
            {{- end }}
          ports:
            - name: probes
              containerPort: 8081
          startupProbe:
            httpGet:
              path: /healthz
              port: probes
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 600
          readinessProbe:
            httpGet:
              path: /readyz
              port: probes
            periodSeconds: 5
            timeoutSeconds: 10
            failureThreshold: 3
          livenessProbe:
            httpGet:
              path: /healthz
              port: probes
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 30
{{- end }}
{{- if and (.Values.audit.enabled) (.Values.serviceMonitor.enabled) }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  {{- if .Values.serviceMonitor.labels }}
  labels: {{ .Values.serviceMonitor.labels | toJson }}
  {{- end }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  endpoints:
    - port: metrics
      honorLabels: true
{{- end }}
{{- else }}
{{- if .Values.audit.enabled }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
{{- end }}
{{- if .Values.audit.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - netoperator.vmware.com
    resources:
      - namespacenetworkconfigurations
    verbs:
      - list
      - watch
  - apiGroups:
      - kamaji.clastix.io
    resources:
      - tenantcontrolplanes
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - list
      - watch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - cloudstackclusters
    verbs:
      - list
      - watch
  - apiGroups:
      - dns.cnrm.cloud.google.com
    resources:
      - dnsrecordsets
    verbs:
      - list
      - watch
  {{- if and (.Values.audit.reports) (eq .Values.audit.reportGroup "openreports.io") }}
  - apiGroups:
      - openreports.io
    resources:
      - reports
      - clusterreports
    verbs:
      - list
      - watch
      - create
      - update
      - delete
  {{- end }}
  {{- if and (.Values.audit.reports) (eq .Values.audit.reportGroup "wgpolicyk8s.io") }}
  - apiGroups:
      - wgpolicyk8s.io
    resources:
      - policyreports
      - clusterpolicyreports
    verbs:
      - list
      - watch
      - create
      - update
      - delete
  {{- end }}
{{- end }}
{{- if .Values.audit.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
    namespace: {{ .Release.Namespace | toJson }}
{{- end }}
{{- if .Values.audit.enabled }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
spec:
  selector:
    app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  ports:
    - name: metrics
      port: 8081
      targetPort: probes
{{- end }}
{{- if .Values.audit.enabled }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  {{- if regexMatch "[$][{$]" (list .Values.audit.extraArgs | toJson) }}
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
  {{- end }}
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
    spec:
      serviceAccountName: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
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
        - name: audit
          image: {{ (include "fieldgate.image" $) | toJson }}
          {{- if .Values.imagePullPolicy }}
          imagePullPolicy: {{ .Values.imagePullPolicy | toJson }}
          {{- end }}
          {{- if .Values.audit.resources }}
          resources: {{ .Values.audit.resources | toJson }}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          args:
            - audit
            - --watch
            - {{ print "--name=" (include "fieldgate.name" $) | toJson }}
            - {{ print "--exempt-namespace=" .Release.Namespace | toJson }}
            - --no-cluster-overrides
            {{- if .Values.audit.reports }}
            - {{ print "--report-group=" .Values.audit.reportGroup | toJson }}
            {{- end }}
            {{- range .Values.audit.extraArgs }}
            - {{ . | toJson }}
            {{- end }}
          ports:
            - name: probes
              containerPort: 8081
          startupProbe:
            httpGet:
              path: /healthz
              port: probes
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 600
          readinessProbe:
            httpGet:
              path: /readyz
              port: probes
            periodSeconds: 5
            timeoutSeconds: 10
            failureThreshold: 3
          livenessProbe:
            httpGet:
              path: /healthz
              port: probes
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 30
{{- end }}
{{- if and (.Values.audit.enabled) (.Values.serviceMonitor.enabled) }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  {{- if .Values.serviceMonitor.labels }}
  labels: {{ .Values.serviceMonitor.labels | toJson }}
  {{- end }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ print (include "fieldgate.name" $) "-auditor" | toJson }}
  endpoints:
    - port: metrics
      honorLabels: true
{{- end }}
{{- end }}
