import { z } from "zod";
import { cidr } from "../rules/format.js";
import { onlyWhen } from "../rules/only-when.js";
import { rangeList, sourceRangeWarnings } from "../rules/source-ranges.js";
import { defineValidator, type Validator } from "../validator/define.js";
import { each } from "../validator/field.js";

export const tenantControlPlane: Validator = defineValidator({
  group: "kamaji.clastix.io",
  versions: ["v1alpha1"],
  kind: "TenantControlPlane",
  resource: "tenantcontrolplanes",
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
      ...sourceRangeWarnings([rangeList(ranges)]),
    };
  },
});
