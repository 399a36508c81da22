import { type JsonObject, textAt } from "../../base/json/values.js";
import type { Definition } from "../../k8s/crd/definition.js";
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

export function describedByCrd({ group, kind, plural, scope, versions }: Definition): DescribedKind {
  return {
    group,
    kind,
    resource: plural,
    scope: scope === "Cluster" || scope === "Namespaced" ? scope : undefined,
    versions: versions
      .filter(({ isServed }) => isServed)
      .sort((a, b) => Number(b.isStorage) - Number(a.isStorage))
      .map(({ name, root, scale }) => ({
        name,
        schema: root.schema,
        scale: textAt(scale, ["specReplicasPath"]),
      })),
  };
}
