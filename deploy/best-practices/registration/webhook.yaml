# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
webhooks:
  - name: rolebindings.rbac.authorization.k8s.io.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-rbac-authorization-k8s-io-v1-rolebinding
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - v1
        resources:
          - rolebindings
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: rules-apply
        expression: has(object.subjects) && object.subjects.exists(one, one.?name.orValue("") in ["system:anonymous", "system:unauthenticated"])
  - name: clusterrolebindings.rbac.authorization.k8s.io.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-rbac-authorization-k8s-io-v1-clusterrolebinding
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - v1
        resources:
          - clusterrolebindings
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: rules-apply
        expression: has(object.subjects) && object.subjects.exists(one, one.?name.orValue("") in ["system:anonymous", "system:unauthenticated"])
  - name: poddisruptionbudgets.policy.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-policy-v1-poddisruptionbudget
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - policy
        apiVersions:
          - v1
        resources:
          - poddisruptionbudgets
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
  - name: cronjobs.batch.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-batch-v1-cronjob
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - batch
        apiVersions:
          - v1
        resources:
          - cronjobs
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - batch
        apiVersions:
          - v1
        resources:
          - cronjobs/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations'
  - name: deployments.apps.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-apps-v1-deployment
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - v1
        resources:
          - deployments
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - apps
        apiVersions:
          - v1
        resources:
          - deployments/scale
          - deployments/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations'
  - name: statefulsets.apps.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-apps-v1-statefulset
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - v1
        resources:
          - statefulsets
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - apps
        apiVersions:
          - v1
        resources:
          - statefulsets/scale
          - statefulsets/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations'
  - name: daemonsets.apps.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-apps-v1-daemonset
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - v1
        resources:
          - daemonsets
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - apps
        apiVersions:
          - v1
        resources:
          - daemonsets/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations'
  - name: replicationcontrollers.core.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate--v1-replicationcontroller
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - replicationcontrollers
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - replicationcontrollers/scale
          - replicationcontrollers/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations'
  - name: podtemplates.core.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate--v1-podtemplate
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - podtemplates
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
  - name: jobs.batch.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-batch-v1-job
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - batch
        apiVersions:
          - v1
        resources:
          - jobs
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - batch
        apiVersions:
          - v1
        resources:
          - jobs/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations'
  - name: replicasets.apps.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-apps-v1-replicaset
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - v1
        resources:
          - replicasets
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - apps
        apiVersions:
          - v1
        resources:
          - replicasets/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations'
  - name: pods.core.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate--v1-pod
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - pods
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - pods/ephemeralcontainers
          - pods/status
          - pods/resize
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["ephemeralcontainers", "status", "resize"]) || object.?spec.?ephemeralContainers != oldObject.?spec.?ephemeralContainers || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?spec.?containers != oldObject.?spec.?containers || object.?spec.?initContainers != oldObject.?spec.?initContainers'
  - name: ingresses.networking.k8s.io.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-networking-k8s-io-v1-ingress
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - v1
        resources:
          - ingresses
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - v1
        resources:
          - ingresses/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?labels[?"acme.cert-manager.io/http01-solver"] != oldObject.?metadata.?labels[?"acme.cert-manager.io/http01-solver"] || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations'
  - name: services.core.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate--v1-service
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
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
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations'
  - name: namespaces.core.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate--v1-namespace
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - namespaces
        operations:
          - CREATE
          - UPDATE
        scope: Cluster
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - namespaces/status
          - namespaces/finalize
        operations:
          - UPDATE
        scope: Cluster
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status", "finalize"]) || object.?metadata.?labels != oldObject.?metadata.?labels || object.?metadata.?annotations != oldObject.?metadata.?annotations'
  - name: persistentvolumeclaims.core.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate--v1-persistentvolumeclaim
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - persistentvolumeclaims
        operations:
          - CREATE
          - UPDATE
        scope: Namespaced
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - persistentvolumeclaims/status
        operations:
          - UPDATE
        scope: Namespaced
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - fieldgate-system
            - kube-system
    matchConditions:
      - name: guarded-field-changes
        expression: '!(request.?subResource.orValue("") in ["status"]) || object.?metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"] != oldObject.?metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"]'
  - name: ruleoverrides.config.fieldgate.fieldgate
    admissionReviewVersions:
      - v1
      - v1beta1
    clientConfig:
      service:
        name: fieldgate
        namespace: fieldgate-system
        path: /validate-config-fieldgate-v1alpha1-ruleoverride
        port: 443
    failurePolicy: Ignore
    matchPolicy: Equivalent
    sideEffects: None
    timeoutSeconds: 5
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
            - fieldgate-system
