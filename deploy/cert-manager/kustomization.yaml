# The whole install, with cert-manager's certificates. The pod has no RBAC and no token.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - server
  - registration
