// The labels of a write's Namespace, for the selectors of scopes and of overrides.
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { scopeOf } from "../../k8s/scope/scope.js";
import { OWN_NAMESPACE } from "../../rules/operators/other-objects.js";
import { namespaceOf, type Write } from "../write.js";
import { type BoundLookup, bindLookup, type CacheQuery, type CacheTarget } from "./bound-lookup.js";

const NAMESPACE = OWN_NAMESPACE.kind as KindName;

export const NAMESPACES: BoundLookup = bindLookup(OWN_NAMESPACE, NAMESPACE, scopeOf(NAMESPACE, {}));

export function namespaceQuery(write: Write): CacheQuery {
  const target = NAMESPACES.targets[0] as CacheTarget;
  return {
    lookup: NAMESPACES,
    target,
    namespace: undefined,
    name: namespaceOf(write),
    key: undefined,
    mustExist: true,
  };
}
