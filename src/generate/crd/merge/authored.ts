import { isObject, type JsonObject, textAt, valueAt, without } from "../../../base/json/values.js";

const SERVER_METADATA: readonly string[] = [
  "creationTimestamp",
  "deletionGracePeriodSeconds",
  "deletionTimestamp",
  "generation",
  "managedFields",
  "ownerReferences",
  "resourceVersion",
  "selfLink",
  "uid",
];
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

const objectAt = (root: unknown, ...path: string[]): JsonObject => {
  const value = valueAt(root, path);
  return isObject(value) ? value : {};
};

/**
 * A CRD's `metadata` and `spec`, without what a cluster filled in.
 * `kubectl get` shows those parts, but they are not hand edits.
 */
export function authoredParts(crd: JsonObject, generated: JsonObject): JsonObject {
  const metadata = without(objectAt(crd, "metadata"), [...SERVER_METADATA, "annotations", "labels"]);
  for (const key of ["annotations", "labels"]) {
    const entries = without(objectAt(crd, "metadata", key), [LAST_APPLIED]);
    if (Object.keys(entries).length > 0) metadata[key] = entries;
  }
  const names = objectAt(crd, "spec", "names");
  const kind = textAt(names, ["kind"]);
  const filledIn = Object.entries({ singular: kind.toLowerCase(), listKind: `${kind}List` })
    .filter(
      ([key, value]) => names[key] === value && valueAt(generated, ["spec", "names", key]) === undefined,
    )
    .map(([key]) => key);
  const spec = objectAt(crd, "spec");
  return { metadata, spec: filledIn.length > 0 ? { ...spec, names: without(names, filledIn) } : spec };
}
