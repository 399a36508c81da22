import {
  defineValidator,
  each,
  entry,
  imageReference,
  immutable,
  keyedList,
  must,
  not,
  present,
  required,
  when,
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
  rules: ({ metadata, spec }, { user }) => {
    const team = entry(metadata.labels, "team");
    const { tag, digest } = imageReference(each(spec.template.spec.containers).image);
    return {
      "team-required": required(team),
      "team-fixed": immutable(team, { once: team }),
      // An image with no tag is latest too, unless a digest pins it.
      "image-not-latest": when(not(present(digest)), must(tag.notEq("latest"), "use a version or a digest")),
      "large-scale-up": when(
        spec.replicas.above(20),
        must(user.groups.includes("platform"), "only the group platform may set it above 20"),
      ),
    };
  },
});
