# The best-practices pack. On a cluster that is in use, apply the parts in turn: see docs/running/from-gatekeeper.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - overrides
  - server
  - registration
