{{- if .Values.watchOverrides }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
  {{- if .Values.certManager.enabled }}
  annotations:
    cert-manager.io/inject-ca-from: {{ print .Release.Namespace "/" (include "fieldgate.name" $) "-ca" | toJson }}
  {{- end }}
webhooks:
  - name: namespacenetworkconfigurations.netoperator.vmware.com.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate-netoperator-vmware-com-v1alpha1-namespacenetworkconfiguration
        port: 443
    failurePolicy: {{ (ternary "Ignore" "Fail" .Values.registration.failOpen) | toJson }}
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - netoperator.vmware.com
        apiVersions:
          - v1alpha1
        resources:
          - namespacenetworkconfigurations
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - {{ .Release.Namespace | toJson }}
  - name: tenantcontrolplanes.kamaji.clastix.io.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate-kamaji-clastix-io-v1alpha1-tenantcontrolplane
        port: 443
    failurePolicy: {{ (ternary "Ignore" "Fail" .Values.registration.failOpen) | toJson }}
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - kamaji.clastix.io
        apiVersions:
          - v1alpha1
        resources:
          - tenantcontrolplanes
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - {{ .Release.Namespace | toJson }}
  - name: services.core.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate--v1-service
        port: 443
    failurePolicy: Ignore
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - services
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - services/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - {{ .Release.Namespace | toJson }}
    matchConditions:
      - name: rules-apply
        expression: size(object.?spec.?loadBalancerSourceRanges.orValue([])) > 0 || object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].hasValue()
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"] != oldObject.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"]'
  - name: cloudstackclusters.infrastructure.cluster.x-k8s.io.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate-infrastructure-cluster-x-k8s-io-v1beta3-cloudstackcluster
        port: 443
    failurePolicy: {{ (ternary "Ignore" "Fail" .Values.registration.failOpen) | toJson }}
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        apiVersions:
          - v1beta2
          - v1beta3
        resources:
          - cloudstackclusters
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - {{ .Release.Namespace | toJson }}
  - name: dnsrecordsets.dns.cnrm.cloud.google.com.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate-dns-cnrm-cloud-google-com-v1beta1-dnsrecordset
        port: 443
    failurePolicy: {{ (ternary "Ignore" "Fail" .Values.registration.failOpen) | toJson }}
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - dns.cnrm.cloud.google.com
        apiVersions:
          - v1beta1
        resources:
          - dnsrecordsets
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - {{ .Release.Namespace | toJson }}
  - name: ruleoverrides.config.fieldgate.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate-config-fieldgate-v1alpha1-ruleoverride
        port: 443
    failurePolicy: Ignore
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - config.fieldgate
        apiVersions:
          - v1alpha1
        resources:
          - ruleoverrides
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - {{ .Release.Namespace | toJson }}
{{- else }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ (include "fieldgate.name" $) | toJson }}
  labels:
    app.kubernetes.io/name: fieldgate
  {{- if .Values.certManager.enabled }}
  annotations:
    cert-manager.io/inject-ca-from: {{ print .Release.Namespace "/" (include "fieldgate.name" $) "-ca" | toJson }}
  {{- end }}
webhooks:
  - name: namespacenetworkconfigurations.netoperator.vmware.com.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate-netoperator-vmware-com-v1alpha1-namespacenetworkconfiguration
        port: 443
    failurePolicy: {{ (ternary "Ignore" "Fail" .Values.registration.failOpen) | toJson }}
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - netoperator.vmware.com
        apiVersions:
          - v1alpha1
        resources:
          - namespacenetworkconfigurations
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - {{ .Release.Namespace | toJson }}
  - name: tenantcontrolplanes.kamaji.clastix.io.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate-kamaji-clastix-io-v1alpha1-tenantcontrolplane
        port: 443
    failurePolicy: {{ (ternary "Ignore" "Fail" .Values.registration.failOpen) | toJson }}
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - kamaji.clastix.io
        apiVersions:
          - v1alpha1
        resources:
          - tenantcontrolplanes
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - {{ .Release.Namespace | toJson }}
  - name: services.core.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate--v1-service
        port: 443
    failurePolicy: Ignore
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - services
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - services/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - {{ .Release.Namespace | toJson }}
    matchConditions:
      - name: rules-apply
        expression: size(object.?spec.?loadBalancerSourceRanges.orValue([])) > 0 || object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"].hasValue()
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"] != oldObject.?metadata.?annotations[?"service.beta.kubernetes.io/load-balancer-source-ranges"]'
  - name: cloudstackclusters.infrastructure.cluster.x-k8s.io.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate-infrastructure-cluster-x-k8s-io-v1beta3-cloudstackcluster
        port: 443
    failurePolicy: {{ (ternary "Ignore" "Fail" .Values.registration.failOpen) | toJson }}
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - infrastructure.cluster.x-k8s.io
        apiVersions:
          - v1beta2
          - v1beta3
        resources:
          - cloudstackclusters
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - {{ .Release.Namespace | toJson }}
  - name: dnsrecordsets.dns.cnrm.cloud.google.com.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: {{ (include "fieldgate.name" $) | toJson }}
        namespace: {{ .Release.Namespace | toJson }}
        path: /validate-dns-cnrm-cloud-google-com-v1beta1-dnsrecordset
        port: 443
    failurePolicy: {{ (ternary "Ignore" "Fail" .Values.registration.failOpen) | toJson }}
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: {{ .Values.registration.timeoutSeconds | toJson }}
    rules:
      - apiGroups:
          - dns.cnrm.cloud.google.com
        apiVersions:
          - v1beta1
        resources:
          - dnsrecordsets
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - {{ .Release.Namespace | toJson }}
{{- end }}
