import {
  allOf,
  and,
  type Condition,
  defineWorkloadValidator,
  each,
  type Field,
  imageReference,
  isSet,
  must,
  not,
  or,
  present,
  text,
  type Validator,
  when,
  z,
} from "../../rules/authoring.js";
import { OUTSIDE_KUBE_SYSTEM } from "./kinds.js";

const DOCKER_HUB = /^(index\.|registry-1\.)?docker\.io$|^registry\.hub\.docker\.com$/;

/** Completes an entry as a container runtime completes an image, so that `nginx` means `docker.io/library/nginx`. */
function completed(entry: string): string {
  const [first = "", ...path] = entry.replace(/\/\*?$/, "").split("/");
  const isHost = /^(localhost|[^:]*\.[^:]*|.*:\d+|\[.*\])$/.test(first);
  if (!isHost) return `docker.io/${entry.includes("/") ? "" : "library/"}${[first, ...path].join("/")}`;
  return [
    first
      .toLowerCase()
      .replace(/\.?(:443)?$/, "")
      .replace(DOCKER_HUB, "docker.io"),
    ...path,
  ].join("/");
}

const sources = z
  .array(
    z
      .string()
      .regex(
        /^[\w.:[\]-]+(\/[\w.:-]+)*(\/\*?)?$/,
        "must be a registry, or a path in one, such as ghcr.io/team-a",
      )
      .overwrite(completed),
  )
  .default([]);

function comesFrom(image: Field<string>, entries: Field<readonly string[]>): Condition {
  const { registry, repository, tag } = imageReference(image);
  // `corp.io:443` and `corp.io.` are other ways to write `corp.io`.
  const name = registry.concat("/").replace(":443/", "/").replace("./", "/").concat(repository);
  const withTag = name.concat(":").concat(tag.orElse("latest")).concat("/");
  return entries.some((entry) =>
    or(
      withTag.startsWith(entry.concat("/")),
      and(entry.includes("/"), withTag.startsWith(entry.concat(":"))),
    ),
  );
}

export const images: Validator = defineWorkloadValidator({
  name: "best-practices-images",
  ...OUTSIDE_KUBE_SYSTEM,
  params: z.object({
    registries: sources,
    forbiddenRegistries: sources,
    forbiddenTags: z.array(z.string().regex(/^\w[\w.-]*$/, "must be a tag")).default(["latest"]),
    requireDigest: z.boolean().default(false),
  }),
  rules: ({ containers }, { params }) => {
    const { image } = each(containers);
    const { tag, digest } = imageReference(image);
    // A template may leave an image out, for a controller to fill in. Its Pods are judged then.
    const hasImage = isSet(image);
    return {
      "image-registry": allOf(
        "Each image comes from one of `registries`, and from none of `forbiddenRegistries`.",
        [
          when(
            and(isSet(params.registries), hasImage),
            must(comesFrom(image, params.registries), text`must come from ${params.registries}`, {
              reason: "Invalid",
            }),
          ),
          must(
            not(comesFrom(image, params.forbiddenRegistries)),
            text`must not come from ${params.forbiddenRegistries}`,
          ),
        ],
      ),
      "image-tag": allOf("Each image has a digest, or a tag that is none of `forbiddenTags`.", [
        when(
          and(isSet(params.forbiddenTags), hasImage),
          must(
            or(present(digest), and(present(tag), not(tag.in(params.forbiddenTags)))),
            text`must have a digest, or a tag other than ${params.forbiddenTags}`,
          ),
        ),
      ]),
      "image-digest": allOf("With `requireDigest`, each image has a digest.", [
        when(and(params.requireDigest, hasImage), must(present(digest), "must have a digest")),
      ]),
    };
  },
});
