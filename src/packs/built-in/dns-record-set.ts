import {
  allOf,
  atLeastOneOf,
  defineValidator,
  each,
  exactlyOneOf,
  isSet,
  legacyField,
  must,
  not,
  oneOf,
  or,
  type Validator,
  warning,
  when,
  z,
} from "../../rules/authoring.js";

const references = z.array(
  z.object({ name: z.string(), namespace: z.string(), external: z.string(), kind: z.string() }),
);

// No rule judges `location` or `weight`. They are here so that ratcheting can tell one routing policy from another.
const byLocation = z.array(z.object({ location: z.string(), rrdatasRefs: references }));
const byWeight = z.array(z.object({ weight: z.number(), rrdatasRefs: references }));

export const dnsRecordSet: Validator = defineValidator({
  group: "dns.cnrm.cloud.google.com",
  versions: ["v1beta1"],
  kind: "DNSRecordSet",
  resource: "dnsrecordsets",
  scope: "Namespaced",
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
        everyReference.flatMap(({ name, namespace, external, kind }) => [
          atLeastOneOf(name, external),
          when(
            or(isSet(name), isSet(namespace)),
            must(not(isSet(external)), "may not stand beside name or namespace; use one or the other"),
          ),
          oneOf(kind, ["ComputeAddress"]),
        ]),
      ),
      "record-data-reference-kind": warning(
        allOf(
          "A reference has `name` without `kind`, or `external` with `kind`. Older CRDs refuse both.",
          everyReference.flatMap(({ name, external, kind }) => [
            when(
              isSet(name),
              must(isSet(kind), 'should be "ComputeAddress" beside name; older CRDs require it'),
            ),
            when(
              isSet(external),
              must(not(isSet(kind)), "should be left out beside external; older CRDs refuse it"),
            ),
          ]),
        ),
      ),
      "record-data-legacy": legacyField(spec.rrdatas, { replacedBy: spec.rrdatasRefs, as: "external" }),
    };
  },
});
