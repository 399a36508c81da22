import {
  defineValidator,
  each,
  entry,
  fieldError,
  immutable,
  keyedList,
  requesterRule,
  required,
  rule,
  z,
} from "fieldgate";

const container = z.object({ name: z.string(), image: z.string() });

export const deployment = defineValidator({
  group: "apps",
  versions: ["v1"],
  kind: "Deployment",
  resource: "deployments",
  // The cluster's own Deployments must not depend on a webhook.
  exemptNamespaces: ["kube-system"],
  schema: z.object({
    spec: z.object({
      replicas: z.int(),
      template: z.object({ spec: z.object({ containers: keyedList(container, "name") }) }),
    }),
  }),
  rules: ({ metadata, spec }) => {
    const team = entry(metadata.labels, "team");
    return {
      "team-required": required(team),
      "team-fixed": immutable(team, { once: team }),

      "image-not-latest": rule({
        description: "An image must not use the tag latest.",
        reads: { image: each(spec.template.spec.containers).image },
        check: ({ image }, { at }) =>
          image?.endsWith(":latest")
            ? fieldError.invalid(at.image, image, "use a version or a digest")
            : undefined,
        cel: ({ image }) => `!${image}.endsWith(":latest")`,
      }),

      "large-scale-up": requesterRule({
        description: "Only the group platform may raise spec.replicas above 20.",
        reads: { replicas: spec.replicas },
        check({ replicas = 1 }, { old, user, at }) {
          if (replicas <= Math.max(20, old?.replicas ?? 0) || user.groups.includes("platform"))
            return undefined;
          return fieldError.forbidden(at.replicas, "only the group platform may raise it above 20");
        },
      }),
    };
  },
});
