# Every denying rule, enforced by the API server itself: no pod. Needs Kubernetes 1.33 or later.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - policies.yaml
