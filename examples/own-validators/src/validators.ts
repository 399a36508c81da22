import {
  defineValidator,
  each,
  entry,
  imageReference,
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
  // Only the fields that the rules read. `fieldgate schema Deployment` prints them all.
  schema: z.object({
    spec: z.object({ template: z.object({ spec: z.object({ containers: keyedList(container, "name") }) }) }),
  }),
  rules: ({ metadata, spec }) => {
    const { tag, digest } = imageReference(each(spec.template.spec.containers).image);
    return {
      "team-required": required(entry(metadata.labels, "team")),
      // An image with no tag is latest too, unless a digest pins it.
      "image-not-latest": when(not(present(digest)), must(tag.notEq("latest"), "use a version or a digest")),
    };
  },
});
