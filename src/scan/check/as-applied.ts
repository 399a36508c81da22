// What a manifest becomes on its way to a cluster: kustomize gives it a namespace, and Flux fills in its variables.
import { isObject, type JsonObject } from "../../base/json/values.js";
import type { Caches } from "../../engine/lookups/caches.js";
import { type GroupVersionKind, identityOf } from "../../k8s/identity.js";
import type { Placement } from "../../k8s/repository/overlays.js";
import { isSubstituted, substitute, type Variables } from "../../k8s/repository/variables.js";
import { isCore } from "../../k8s/scope/kubernetes-kinds.js";
import { isLive } from "./applied.js";
import type { Manifest } from "./manifest-stream.js";

export interface Pipeline {
  /** `undefined` if `${...}` is plain text. */
  readonly variables: Variables | undefined;
  isClusterScoped(type: GroupVersionKind): boolean;
}

function withObject(manifest: Manifest, object: JsonObject): Manifest {
  return { ...manifest, object, identity: { ...manifest.identity, ...identityOf(object) } };
}

function placed(manifest: Manifest, placement: Placement | undefined): Manifest {
  const { object, identity, locate } = manifest;
  if (placement === undefined || !isObject(object.metadata)) return manifest;
  // kustomize renames a Namespace.
  const metadata = {
    ...object.metadata,
    [isCore(identity, "Namespace") ? "name" : "namespace"]: placement.namespace,
  };
  return {
    ...withObject(manifest, { ...object, metadata }),
    locate: (path) => ({ ...locate(path), overlay: placement.overlay }),
  };
}

function substituted(manifest: Manifest, variables: Variables | undefined): Manifest {
  const { object, identity, mayHaveVariables } = manifest;
  const isPlain =
    !mayHaveVariables || identity.kind === "AdmissionReview" || isLive(object) || !isSubstituted(object);
  if (variables === undefined || isPlain) return manifest;
  const result = substitute(object, variables);
  return { ...withObject(manifest, result.object), unknown: result.unknown };
}

/** One manifest for each overlay that gives the object a namespace. */
export function asApplied(manifest: Manifest, { variables, isClusterScoped }: Pipeline): Manifest[] {
  const { placements, identity } = manifest;
  const isPlaced = placements && (isCore(identity, "Namespace") || !isClusterScoped(identity));
  const copies = isPlaced ? Array.from(placements, (placement) => placed(manifest, placement)) : [manifest];
  return copies.map((copy) => substituted(copy, variables));
}

/** Overlays are often for different clusters, so an object's copies in them are no rivals for its unique values. */
export function withoutCopies(caches: Caches, { identity, placements }: Manifest): Caches {
  if (placements === undefined || placements.size < 2) return caches;
  return {
    canAnswer: (lookup, namespace) => caches.canAnswer(lookup, namespace),
    find(query) {
      const { group, kind } = query.target.kind;
      const isOwnKind = group === identity.group && kind === identity.kind && query.name === undefined;
      return isOwnKind
        ? [...caches.find(query)].filter(({ name }) => name !== identity.name)
        : caches.find(query);
    },
  };
}
