# The whole install. On a cluster that is in use, apply server/ first: see docs/running/install.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - server
  - registration
