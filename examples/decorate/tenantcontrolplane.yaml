# A few fields of the kind, to try `fieldgate crd decorate` on. Never apply it over the real CRD.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tenantcontrolplanes.kamaji.clastix.io
spec:
  group: kamaji.clastix.io
  names:
    kind: TenantControlPlane
    plural: tenantcontrolplanes
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                controlPlane:
                  type: object
                  properties:
                    service:
                      type: object
                      properties:
                        serviceType:
                          type: string
                networkProfile:
                  type: object
                  properties:
                    loadBalancerSourceRanges:
                      type: array
                      maxItems: 100
                      items:
                        type: string
                        maxLength: 49
