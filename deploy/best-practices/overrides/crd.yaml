# A part of the output of `fieldgate manifests install`. Update it with `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ruleoverrides.config.fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: config.fieldgate
  scope: Cluster
  names:
    kind: RuleOverride
    listKind: RuleOverrideList
    plural: ruleoverrides
    singular: ruleoverride
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - type: string
          name: Rules
          jsonPath: .spec.rules
        - type: string
          name: Action
          jsonPath: .spec.action
        - type: string
          name: Namespaces
          jsonPath: .spec.match.namespaces
        - type: string
          name: Expires
          jsonPath: .spec.expires
        - type: string
          name: Accepted
          jsonPath: .status.conditions[?(@.type=="Accepted")].status
        - type: date
          name: Age
          jsonPath: .metadata.creationTimestamp
        - type: string
          name: Params
          jsonPath: .spec.params
          priority: 1
        - type: string
          name: Reason
          jsonPath: .spec.reason
          priority: 1
        - type: string
          name: Fault
          jsonPath: .status.conditions[?(@.type=="Accepted")].message
          priority: 1
      schema:
        openAPIV3Schema:
          description: Changes how strictly some of fieldgate's rules hold, for whom, with which values and until when.
          type: object
          required:
            - spec
          x-kubernetes-preserve-unknown-fields: true
          properties:
            spec:
              type: object
              required:
                - rules
              properties:
                rules:
                  minItems: 1
                  maxItems: 1000
                  type: array
                  description: Each is RULE, KIND/RULE or "*".
                  items:
                    type: string
                    maxLength: 512
                  nullable: true
                match:
                  description: All that is given must hold. Within a list, any entry will do.
                  type: object
                  properties:
                    namespaces:
                      minItems: 1
                      maxItems: 1000
                      type: array
                      description: Names, in which * stands for any characters.
                      items:
                        type: string
                      nullable: true
                    namespaceSelector:
                      type: object
                      description: The labels of the object's namespace.
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                            nullable: true
                          nullable: true
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            required:
                              - key
                              - operator
                            properties:
                              key:
                                type: string
                                nullable: true
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                nullable: true
                              values:
                                type: array
                                items:
                                  type: string
                                nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                      nullable: true
                    kinds:
                      minItems: 1
                      maxItems: 1000
                      type: array
                      description: Such as Deployment, or Deployment.apps.
                      items:
                        type: string
                        maxLength: 512
                      nullable: true
                    names:
                      minItems: 1
                      maxItems: 1000
                      type: array
                      description: The object's own name, in which * stands for any characters.
                      items:
                        type: string
                        maxLength: 512
                      nullable: true
                    labels:
                      type: object
                      description: The object has all of these. For a rule about a Pod they are the Pod's.
                      additionalProperties:
                        type: string
                        nullable: true
                      nullable: true
                    containers:
                      minItems: 1
                      maxItems: 1000
                      type: array
                      description: Only the violations inside the containers of these names.
                      items:
                        type: string
                        maxLength: 512
                      nullable: true
                    images:
                      minItems: 1
                      maxItems: 1000
                      type: array
                      description: Only the violations inside the containers with these images.
                      items:
                        type: string
                        maxLength: 512
                      nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                  nullable: true
                action:
                  description: What becomes of a violation.
                  type: string
                  enum:
                    - Deny
                    - Warn
                    - Audit
                    - Skip
                  nullable: true
                params:
                  description: Values for the parameters that the rules read.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  nullable: true
                expires:
                  description: When the override ends.
                  type: string
                  format: date-time
                  nullable: true
                reason:
                  description: Why the override exists.
                  type: string
                  maxLength: 4096
                  nullable: true
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties:
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                        format: int64
                      lastTransitionTime:
                        type: string
                        format: date-time
