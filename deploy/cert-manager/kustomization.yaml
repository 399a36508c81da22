# The whole install, with cert-manager's certificates. The pod may read its registration, and nothing else.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - server
  - registration
