import { type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";

export interface DescribedVersion {
  readonly name: string;
  readonly schema: JsonObject;
  /** What a `$ref` may name. A CRD has none. */
  readonly components?: unknown;
  /** A custom kind's `specReplicasPath`, or `""`. */
  readonly scale: string;
}

export interface DescribedKind extends Omit<KindName, "versions"> {
  /** The served versions, with the stored or preferred one first. */
  readonly versions: readonly DescribedVersion[];
}

export function describedByCrd(crd: JsonObject): DescribedKind {
  const isStored = (version: unknown): number => Number(valueAt(version, ["storage"]) === true);
  const served = listAt(crd, ["spec", "versions"]).filter((one) => valueAt(one, ["served"]) !== false);
  const scope = textAt(crd, ["spec", "scope"]);
  return {
    group: textAt(crd, ["spec", "group"]),
    kind: textAt(crd, ["spec", "names", "kind"]),
    resource: textAt(crd, ["spec", "names", "plural"]),
    scope: scope === "Cluster" || scope === "Namespaced" ? scope : undefined,
    versions: served
      .toSorted((a, b) => isStored(b) - isStored(a))
      .map((one) => ({
        name: textAt(one, ["name"]),
        schema: valueAt(one, ["schema", "openAPIV3Schema"]) as JsonObject,
        scale: textAt(one, ["subresources", "scale", "specReplicasPath"]),
      })),
  };
}
