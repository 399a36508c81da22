import {
  allOf,
  defineValidator,
  each,
  entry,
  type Field,
  isSet,
  must,
  not,
  present,
  type Rule,
  text,
  type Validator,
  when,
  z,
} from "../../rules/authoring.js";
import { kind, OUTSIDE_KUBE_SYSTEM, STATEFUL_SET } from "./kinds.js";

const DESCRIPTION = "A claim, and each claim template of a StatefulSet, uses one of `storageClasses`.";
const params = z.object({ storageClasses: z.array(z.string()).default([]) });
const spec = z.object({ storageClassName: z.string() });
const claimTemplate = z.object({
  metadata: z.object({ annotations: z.record(z.string(), z.string()) }),
  spec,
});

function usesOneOf(
  annotations: Field<Record<string, string>>,
  name: Field<string>,
  classes: Field<readonly string[]>,
): Rule {
  // Kubernetes still reads this annotation, and prefers it to the field.
  const annotated = entry(annotations, "volume.beta.kubernetes.io/storage-class");
  const isListed = (value: Field<string>): Rule => must(value.in(classes), text`must be one of ${classes}`);
  return allOf(DESCRIPTION, [
    when(
      isSet(classes),
      when(present(annotated), isListed(annotated)),
      when(not(present(annotated)), isListed(name)),
    ),
  ]);
}

export const storage: readonly Validator[] = [
  defineValidator({
    name: "best-practices-claims",
    kinds: [kind("", "PersistentVolumeClaim")],
    ...OUTSIDE_KUBE_SYSTEM,
    schema: z.object({ spec }),
    params,
    rules: (claim, context) => ({
      "storage-class": usesOneOf(
        claim.metadata.annotations,
        claim.spec.storageClassName,
        context.params.storageClasses,
      ),
    }),
  }),
  defineValidator({
    name: "best-practices-claim-templates",
    kinds: [STATEFUL_SET],
    ...OUTSIDE_KUBE_SYSTEM,
    schema: z.object({ spec: z.object({ volumeClaimTemplates: z.array(claimTemplate) }) }),
    params,
    rules: (set, context) => {
      const claim = each(set.spec.volumeClaimTemplates);
      return {
        "storage-class": usesOneOf(
          claim.metadata.annotations,
          claim.spec.storageClassName,
          context.params.storageClasses,
        ),
      };
    },
  }),
];
