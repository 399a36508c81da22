apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - server.yaml
images:
  # Set these two to the image that you built and pushed.
  - name: fieldgate
    newName: registry.example.com/fieldgate
    newTag: 0.1.0
