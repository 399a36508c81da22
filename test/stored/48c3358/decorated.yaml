apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: things.test.example
  annotations:
    fieldgate/decorated: '{"v1":{"rules":["size","tier-kept"],"enums":{"spec.tier":{"was":["gold","silver","bronze"],"now":["gold","silver"]},"spec.log.level":{"now":["info","warn",""]},"spec.ports[*].protocol":{"now":["TCP",""]}}}}'
spec:
  group: test.example
  names:
    kind: Thing
    plural: things
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                tier:
                  type: string
                  maxLength: 10
                  enum:
                    - gold
                    - silver
                log.level:
                  type: string
                  enum:
                    - info
                    - warn
                    - ""
                size:
                  type: integer
                config:
                  type: string
                ports:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      protocol:
                        type: string
                        enum:
                          - TCP
                          - ""
          x-kubernetes-validations:
            - fieldPath: .spec.size
              message: must be at most 10 [size]
              reason: FieldValueInvalid
              optionalOldSelf: true
              rule: "(has(self.spec) && has(self.spec.size) && self.spec.size <= 10) || (oldSelf.hasValue() && (has(self.spec) && has(self.spec.size) ? has(oldSelf.value().spec) && has(oldSelf.value().spec.size) && self.spec.size == oldSelf.value().spec.size : !has(oldSelf.value().spec) || !has(oldSelf.value().spec.size)))"
            - fieldPath: .spec.tier
              message: cannot be changed [tier-kept]
              reason: FieldValueForbidden
              rule: '(has(self.spec) && has(self.spec.tier) ? self.spec.tier : "") == (has(oldSelf.spec) && has(oldSelf.spec.tier) ? oldSelf.spec.tier : "")'
