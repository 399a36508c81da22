apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../server
  - certificates.yaml
patches:
  - path: deployment.yaml
  - target:
      group: rbac.authorization.k8s.io
    patch: &delete |-
      $patch: delete
      kind: any
      metadata:
        name: any
  - target:
      kind: Secret
    patch: *delete
