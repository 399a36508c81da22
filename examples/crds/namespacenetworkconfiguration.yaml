# A stand-in for trying fieldgate: it accepts any fields. Never apply it over the real CRD.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: namespacenetworkconfigurations.netoperator.vmware.com
spec:
  group: netoperator.vmware.com
  names:
    kind: NamespaceNetworkConfiguration
    plural: namespacenetworkconfigurations
  scope: Cluster
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
