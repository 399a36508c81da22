# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.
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
