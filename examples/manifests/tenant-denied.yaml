apiVersion: kamaji.clastix.io/v1alpha1
kind: TenantControlPlane
metadata:
  name: tenant-a
  namespace: default
spec:
  controlPlane:
    service:
      serviceType: ClusterIP
  kubernetes:
    version: v1.34.0
  networkProfile:
    loadBalancerSourceRanges:
      - 10.0.0.0/8
      - 192.168.1.0/33
