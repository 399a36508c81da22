# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.
apiVersion: v1
kind: Namespace
metadata:
  name: fieldgate-system
  labels:
    app.kubernetes.io/name: fieldgate
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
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
kind: ClusterRole
metadata:
  name: fieldgate-rules
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - networking.k8s.io
    resources:
      - ingresses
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
  name: fieldgate-rules
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fieldgate-rules
subjects:
  - kind: ServiceAccount
    name: fieldgate
    namespace: fieldgate-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fieldgate-claims
  namespace: fieldgate-system
  labels:
    app.kubernetes.io/name: fieldgate
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - list
      - create
      - patch
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: fieldgate-claims
  namespace: fieldgate-system
  labels:
    app.kubernetes.io/name: fieldgate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: fieldgate-claims
subjects:
  - kind: ServiceAccount
    name: fieldgate
    namespace: fieldgate-system
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata:
  name: fieldgate-lookups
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
  name: fieldgate-lookups
  labels:
    app.kubernetes.io/name: fieldgate
spec:
  matchingPrecedence: 700
  priorityLevelConfiguration:
    name: fieldgate-lookups
  distinguisherMethod:
    type: ByNamespace
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount:
            name: fieldgate
            namespace: fieldgate-system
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
---
apiVersion: v1
kind: Secret
metadata:
  name: fieldgate-tls
  namespace: fieldgate-system
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  name: fieldgate
  namespace: fieldgate-system
  labels:
    app.kubernetes.io/name: fieldgate
spec:
  selector:
    app.kubernetes.io/name: fieldgate
  ports:
    - name: https
      port: 443
      targetPort: https
    - name: metrics
      port: 8081
      targetPort: probes
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fieldgate
  namespace: fieldgate-system
  labels:
    app.kubernetes.io/name: fieldgate
spec:
  replicas: 2
  minReadySeconds: 5
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: fieldgate
  template:
    metadata:
      labels:
        app.kubernetes.io/name: fieldgate
    spec:
      serviceAccountName: fieldgate
      shareProcessNamespace: true
      terminationGracePeriodSeconds: 45
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys:
            - pod-template-hash
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: fieldgate
      containers:
        - name: fieldgate
          image: fieldgate
          resources:
            requests:
              cpu: 100m
              memory: 192Mi
            limits:
              memory: 1Gi
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          args:
            - serve
            - --cert-secret=fieldgate-tls
            - --validators=fieldgate/best-practices
            - --no-built-in
            - --watch-overrides
          env:
            - name: NODE_OPTIONS
              value: --max-old-space-size=640
          ports:
            - name: https
              containerPort: 9443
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
            periodSeconds: 2
            timeoutSeconds: 10
            failureThreshold: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: probes
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
            initialDelaySeconds: 600
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fieldgate
  namespace: fieldgate-system
spec:
  minAvailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: fieldgate
