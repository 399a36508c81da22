apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../server
  - certificates.yaml
patches:
  - path: deployment.yaml
  - target:
      kind: ClusterRole
    patch: |-
      - { op: replace, path: /rules/0/verbs, value: [get, watch] }
  - target:
      kind: Role|RoleBinding|Secret
    patch: |-
      $patch: delete
      kind: any
      metadata:
        name: any
