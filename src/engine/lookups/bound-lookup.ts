import { isCore, type KindName, type KindScope, scopeOfKind } from "../../k8s/scope/kubernetes-kinds.js";
import { onlyNamespaces, type Scope } from "../../k8s/scope/scope.js";
import { cachedFields } from "../../rules/operators/other-objects.js";
import { factsOfAll } from "../../rules/passes/analyse.js";
import type { CachedField, Lookup } from "../../rules/tree/lookup.js";

/** The objects that one cache holds, which one list and one watch bring. */
export interface CacheTarget {
  readonly id: string;
  readonly kind: KindName & { readonly scope: KindScope };
  /** `undefined` for all. */
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  /** Only metadata is asked of the API server, so that a check of existence never fetches a Secret's data. */
  readonly isMetadataOnly: boolean;
}

/** A lookup, bound to the kind and the scope of the validator that makes it. */
export interface BoundLookup extends Lookup {
  readonly kind: CacheTarget["kind"];
  /** Each of its queries is about one namespace. */
  readonly isPerNamespace: boolean;
  /** Its keys must be unique, so the server claims each new one. */
  readonly isClaimed: boolean;
  /** One for each namespace, where those are known at load, and else one for all. */
  readonly targets: readonly CacheTarget[];
}

/** A query, with the cache that answers it. */
export interface CacheQuery {
  readonly lookup: BoundLookup;
  readonly target: CacheTarget;
  /** `undefined` for all, and for a cluster-scoped kind. */
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  readonly key: string | undefined;
  /** It asks for the Namespace or the stored object that the request is about, so a cache that has no answer is behind. */
  readonly mustExist?: boolean;
}

function keyFields({ index = [] }: Lookup): CachedField[] {
  const parts = index.flatMap(({ applies, values }) => [applies, ...values]);
  const collections = factsOfAll(parts).loops.map(({ over }) => over);
  const { reads } = factsOfAll([...parts, ...collections]);
  return cachedFields(reads.filter(({ field }) => field.root.owner === "object"));
}

function isInMetadata({ path, isWhole }: CachedField): boolean {
  const [top] = path.segments;
  return top === undefined ? !isWhole : "name" in top && top.name === "metadata";
}

export function bindLookup(lookup: Lookup, own: KindName, scope: Scope, isClaimed = false): BoundLookup {
  const named = lookup.kind ?? own;
  const { group, versions, resource } = named;
  const kind = { group, versions, kind: named.kind, resource, scope: scopeOfKind(named) as KindScope };
  const { reach, fixedNamespace, fixedName: name, fields } = lookup;
  const isPerNamespace = kind.scope === "Namespaced" && reach !== "all";
  const staysInScope =
    isPerNamespace && reach === "own" && (scopeOfKind(own) === "Namespaced" || isCore(own, "Namespace"));
  const namespaces = (staysInScope ? onlyNamespaces(scope) : undefined) ?? [fixedNamespace];
  const isMetadataOnly = [...fields, ...keyFields(lookup)].every(isInMetadata);
  const targets = namespaces.map((namespace) => {
    const parts = { kind, namespace, name, isMetadataOnly };
    return { id: JSON.stringify(parts), ...parts };
  });
  return { ...lookup, kind, isPerNamespace, isClaimed, targets };
}

/** As kubectl and RBAC errors write it, such as `ingresses.networking.k8s.io`. */
export function resourceName({ group, resource }: KindName): string {
  return group === "" ? resource : `${resource}.${group}`;
}
