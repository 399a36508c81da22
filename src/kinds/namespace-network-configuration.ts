import { z } from "zod";
import { and, not, or } from "../cel/logic.js";
import { fieldError } from "../field/error.js";
import { MAX_NAME_LENGTH } from "../field/status.js";
import { warning } from "../rules/combine.js";
import { stateRule, updateRule } from "../rules/custom.js";
import { cidr, dnsSubdomain, SUBDOMAIN_FORMAT } from "../rules/format.js";
import { noOverlap } from "../rules/no-overlap.js";
import { pathOf } from "../rules/wording.js";
import { quote } from "../text/printing.js";
import { defineValidator, type Validator } from "../validator/define.js";
import { each, entry, type Selected } from "../validator/field.js";
import type { Rule } from "../validator/rule.js";

/** Names an existing VPCNetworkConfiguration, which the controller adopts instead of creating its own. */
const ADOPTION_ANNOTATION = "netoperator.vmware.com/vpc-network-configuration";

type Adoption = { readonly adopted: Selected<string>; readonly type: Selected<string> };

const allowsAdoption = (type: string | undefined): boolean => type === undefined || type === "vpc";
const celAllowsAdoption = (type: unknown): string => `${type} in ["", "vpc"]`;

function adoptionNeedsVpc(reads: Adoption): Rule {
  const misplaced = fieldError.forbidden(pathOf(reads.adopted), 'may be set only when spec.type is "vpc"');
  return stateRule(
    {
      description: "The adoption annotation may not stand beside a `spec.type` other than `vpc`.",
      reads,
      check: ({ adopted, type }) => (adopted === undefined || allowsAdoption(type) ? undefined : misplaced),
      cel: ({ adopted, type }) => or(not(adopted.isSet), celAllowsAdoption(type)),
    },
    { celError: misplaced },
  );
}

/** Changing what was adopted causes VPC overrides or recreate loops. What was invalid was never adopted. */
function adoptionStays(reads: Adoption): Rule {
  const fixed = "cannot be changed or removed once the configuration is adopted";
  return updateRule(
    {
      description: "The adoption annotation cannot be changed or removed, unless its old value was refused.",
      reads,
      check({ adopted }, { old, at }) {
        if (old.adopted === undefined || adopted === old.adopted) return undefined;
        if (!SUBDOMAIN_FORMAT.test(old.adopted) || !allowsAdoption(old.type)) return undefined;
        return fieldError.forbidden(at.adopted, `${fixed}; put back ${quote(old.adopted, MAX_NAME_LENGTH)}`);
      },
      cel: ({ adopted }, old) =>
        or(
          `${adopted} == ${old.adopted}`,
          not(and(SUBDOMAIN_FORMAT.cel(`${old.adopted}`), celAllowsAdoption(old.type))),
        ),
    },
    { celError: fieldError.forbidden(pathOf(reads.adopted), `${fixed}; put back the stored value`) },
  );
}

function adoptionIsEarly({ adopted }: Adoption): Rule {
  const late = fieldError.forbidden(
    pathOf(adopted),
    "was added by an update; the controller may have created its own VPCNetworkConfiguration already",
  );
  return updateRule(
    {
      description: "The adoption annotation is added by an update, when it may be too late.",
      reads: { adopted },
      check: (now, { old }) => (now.adopted !== undefined && old.adopted === undefined ? late : undefined),
      cel: (now, old) => or(not(now.adopted.isSet), old.adopted.isSet),
    },
    { celError: late },
  );
}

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
    const adoption = { adopted: entry(metadata.annotations, ADOPTION_ANNOTATION), type: spec.type };
    const { namespaceCIDRs, ingressCIDRs, egressCIDRs } = spec.nsxTier1Config;
    const tier1 = [namespaceCIDRs, ingressCIDRs, egressCIDRs];
    return {
      "adoption-name": dnsSubdomain(adoption.adopted),
      "adoption-provider": adoptionNeedsVpc(adoption),
      "adoption-immutable": adoptionStays(adoption),
      "adoption-late": warning(adoptionIsEarly(adoption)),
      "network-cidr": cidr(...[spec.vpcConfig.autoCreateConfig.privateCIDRs, ...tier1].map(each<string>)),
      "network-overlap": noOverlap(...tier1),
    };
  },
});
