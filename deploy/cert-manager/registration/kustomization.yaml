apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../registration
commonAnnotations:
  cert-manager.io/inject-ca-from: fieldgate-system/fieldgate-ca
