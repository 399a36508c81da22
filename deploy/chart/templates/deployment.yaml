---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/name: {{ (include "fieldgate.name" $) | toJson }}
  {{- if regexMatch "[$][{$]" (list .Values.extraArgs | toJson) }}
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
  {{- end }}
spec:
  replicas: {{ .Values.replicaCount | toJson }}
  minReadySeconds: 5
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ (include "fieldgate.name" $) | toJson }}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: {{ (include "fieldgate.name" $) | toJson }}
    spec:
      serviceAccountName: {{ (include "fieldgate.name" $) | toJson }}
      shareProcessNamespace: true
      terminationGracePeriodSeconds: 45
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
      {{- if .Values.affinity }}
      affinity: {{ .Values.affinity | toJson }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys:
            - pod-template-hash
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: {{ (include "fieldgate.name" $) | toJson }}
      containers:
        - name: fieldgate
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
          args:
            - serve
            {{- if .Values.certManager.enabled }}
            - --cert-dir=/certs
            {{- end }}
            {{- if not .Values.certManager.enabled }}
            - {{ print "--cert-secret=" (include "fieldgate.name" $) "-tls" | toJson }}
            {{- end }}
            - {{ print "--namespace=" .Release.Namespace | toJson }}
            - {{ print "--service=" (include "fieldgate.name" $) | toJson }}
            - {{ print "--webhook-config=" (include "fieldgate.name" $) | toJson }}
            - {{ print "--port=" .Values.port | toJson }}
            {{- if .Values.watchOverrides }}
            - --watch-overrides
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ . | toJson }}
            {{- end }}
          env:
            - name: NODE_OPTIONS
              value: --max-old-space-size=640
          ports:
            - name: https
              containerPort: {{ .Values.port | toJson }}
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
          {{- if .Values.certManager.enabled }}
          volumeMounts:
            - name: certs
              mountPath: /certs
              readOnly: true
          {{- end }}
      {{- if .Values.certManager.enabled }}
      volumes:
        - name: certs
          secret:
            secretName: {{ print (include "fieldgate.name" $) "-serving" | toJson }}
      {{- end }}
