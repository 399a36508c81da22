import { z } from "zod";
import { and, not, or } from "../cel/logic.js";
import { fieldError } from "../field/error.js";
import { allOf, warning } from "../rules/combine.js";
import { stateRule } from "../rules/custom.js";
import { exactlyOneOf } from "../rules/exactly-one-of.js";
import { legacyField } from "../rules/legacy-field.js";
import { oneOf } from "../rules/one-of.js";
import { atLeastOneOf } from "../rules/required.js";
import { pathOf } from "../rules/wording.js";
import { defineValidator, type Validator } from "../validator/define.js";
import { each, type Field } from "../validator/field.js";
import type { Rule } from "../validator/rule.js";

const references = z.array(
  z.object({ name: z.string(), namespace: z.string(), external: z.string(), kind: z.string() }),
);

// No rule judges `location` or `weight`, but they tell ratcheting one routing policy from another.
const byLocation = z.array(z.object({ location: z.string(), rrdatasRefs: references }));
const byWeight = z.array(z.object({ weight: z.number(), rrdatasRefs: references }));

type Reference = Field<z.output<typeof references>[number]>;

function externalStandsAlone({ external, name, namespace }: Reference): Rule {
  const mixed = fieldError.forbidden(
    pathOf(external),
    "may not stand beside name or namespace; use one or the other",
  );
  return stateRule(
    {
      description: mixed.detail,
      reads: { external, name, namespace },
      check: (set) => (set.external && (set.name || set.namespace) ? mixed : undefined),
      cel: (set) => not(and(set.external.isSet, or(set.name.isSet, set.namespace.isSet))),
    },
    { celError: mixed },
  );
}

/** The 2024 CRD refuses both of these, and the 2026 CRD accepts them. */
function kindGoesWithName({ kind, name, external }: Reference): Rule[] {
  const missing = fieldError.required(
    pathOf(kind),
    'should be "ComputeAddress" beside name; older CRDs require it',
  );
  const surplus = fieldError.forbidden(
    pathOf(kind),
    "should be left out beside external; older CRDs refuse it",
  );
  return [
    stateRule(
      {
        description: missing.detail,
        reads: { kind, name },
        check: (set) => (set.name && !set.kind ? missing : undefined),
        cel: (set) => or(not(set.name.isSet), set.kind.isSet),
      },
      { celError: missing },
    ),
    stateRule(
      {
        description: surplus.detail,
        reads: { kind, external },
        check: (set) => (set.external && set.kind ? surplus : undefined),
        cel: (set) => not(and(set.external.isSet, set.kind.isSet)),
      },
      { celError: surplus },
    ),
  ];
}

export const dnsRecordSet: Validator = defineValidator({
  group: "dns.cnrm.cloud.google.com",
  versions: ["v1beta1"],
  kind: "DNSRecordSet",
  resource: "dnsrecordsets",
  schema: z.object({
    spec: z.object({
      rrdatas: z.array(z.string()),
      rrdatasRefs: references,
      routingPolicy: z.object({
        geo: byLocation,
        wrr: byWeight,
        primaryBackup: z.object({ backupGeo: byLocation }),
      }),
    }),
  }),
  rules: ({ spec }) => {
    const { geo, wrr, primaryBackup } = spec.routingPolicy;
    const everyReference = [spec, each(geo), each(wrr), each(primaryBackup.backupGeo)].map(
      ({ rrdatasRefs }) => each(rrdatasRefs),
    );
    return {
      "record-data-exactly-one": exactlyOneOf(spec.rrdatasRefs, spec.rrdatas, spec.routingPolicy),
      "record-data-reference": allOf(
        "Each item of an `rrdatasRefs`, in `spec` or in a routing policy, must have `name` or `external`. `external` may not stand beside `name` or `namespace`, and `kind`, if set, must be `ComputeAddress`.",
        everyReference.flatMap((reference) => [
          atLeastOneOf(reference.name, reference.external),
          externalStandsAlone(reference),
          oneOf(reference.kind, ["ComputeAddress"]),
        ]),
      ),
      "record-data-reference-kind": warning(
        allOf(
          "A reference has `name` without `kind`, or `external` with `kind`. Older CRDs refuse both.",
          everyReference.flatMap(kindGoesWithName),
        ),
      ),
      "record-data-legacy": legacyField(spec.rrdatas, { replacedBy: spec.rrdatasRefs, as: "external" }),
    };
  },
});
