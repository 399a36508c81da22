import {
  allOf,
  and,
  cidr,
  defineValidator,
  dnsSubdomain,
  each,
  entry,
  ifSet,
  immutable,
  must,
  noOverlap,
  not,
  old,
  present,
  type Validator,
  warning,
  when,
  z,
} from "../../rules/authoring.js";

/** Names an existing VPCNetworkConfiguration, which the controller adopts instead of creating its own. */
const ADOPTION_ANNOTATION = "netoperator.vmware.com/vpc-network-configuration";

export const namespaceNetworkConfiguration: Validator = defineValidator({
  group: "netoperator.vmware.com",
  versions: ["v1alpha1"],
  kind: "NamespaceNetworkConfiguration",
  resource: "namespacenetworkconfigurations",
  scope: "Cluster",
  schema: z.object({
    spec: z.object({
      type: z.string(),
      vpcConfig: z.object({ autoCreateConfig: z.object({ privateCIDRs: z.array(z.string()) }) }),
      nsxTier1Config: z.object({
        namespaceCIDRs: z.array(z.string()),
        ingressCIDRs: z.array(z.string()),
        egressCIDRs: z.array(z.string()),
      }),
    }),
  }),
  rules: ({ metadata, spec }) => {
    const adopted = entry(metadata.annotations, ADOPTION_ANNOTATION);
    const canAdopt = ifSet(spec.type).orElse("vpc").eq("vpc");
    const { namespaceCIDRs, ingressCIDRs, egressCIDRs } = spec.nsxTier1Config;
    const tier1 = [namespaceCIDRs, ingressCIDRs, egressCIDRs];
    return {
      "adoption-name": dnsSubdomain(adopted),
      "adoption-provider": allOf(
        "The adoption annotation may not stand beside a `spec.type` other than `vpc`.",
        [when(not(canAdopt), must(not(present(adopted)), 'may be set only when spec.type is "vpc"'))],
      ),
      // Changing the adopted VPC causes overrides or recreate loops.
      // An invalid old value may change, since it was never adopted.
      "adoption-immutable": allOf(
        "The adoption annotation cannot be changed or removed, unless its old value was refused.",
        [when(old(and(adopted.isDnsSubdomain(), canAdopt)), immutable(adopted))],
      ),
      "adoption-late": warning(
        allOf("The adoption annotation is added by an update, when it may be too late.", [
          when(
            present(adopted),
            must(
              present(old(adopted)),
              "was added by an update; the controller may have created its own VPCNetworkConfiguration already",
            ),
          ),
        ]),
      ),
      "network-cidr": cidr(...[spec.vpcConfig.autoCreateConfig.privateCIDRs, ...tier1].map(each<string>)),
      "network-overlap": noOverlap(...tier1),
    };
  },
});
