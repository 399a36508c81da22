import { cidr, defineValidator, each, onlyWhen, type Validator, z } from "../../rules/authoring.js";
import { sourceRangeWarnings } from "./source-ranges.js";

export const tenantControlPlane: Validator = defineValidator({
  group: "kamaji.clastix.io",
  versions: ["v1alpha1"],
  kind: "TenantControlPlane",
  resource: "tenantcontrolplanes",
  scope: "Namespaced",
  schema: z.object({
    spec: z.object({
      controlPlane: z.object({ service: z.object({ serviceType: z.string() }) }),
      networkProfile: z.object({ loadBalancerSourceRanges: z.array(z.string()) }),
    }),
  }),
  rules: ({ spec }) => {
    const ranges = spec.networkProfile.loadBalancerSourceRanges;
    return {
      "source-range-cidr": cidr(each(ranges)),
      "source-range-service-type": onlyWhen(ranges, spec.controlPlane.service.serviceType, "LoadBalancer"),
      ...sourceRangeWarnings(ranges),
    };
  },
});
