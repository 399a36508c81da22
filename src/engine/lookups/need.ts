import { isCore, type KindName, type KindScope, scopeOfKind } from "../../k8s/scope/kubernetes-kinds.js";
import { onlyNamespaces, type Scope } from "../../k8s/scope/scope.js";
import type { Lookup } from "../../rules/expression/others.js";

/** The objects that one list and one watch bring. */
export interface Selected {
  readonly id: string;
  readonly kind: KindName & { readonly scope: KindScope };
  /** `undefined` for all. */
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  /** Nothing else is asked of the API server, so that a check of existence never fetches a Secret's data. */
  readonly isMetadataOnly: boolean;
}

/** A lookup, as one validator makes it on one kind. */
export interface Need {
  readonly lookup: Lookup;
  readonly kind: Selected["kind"];
  /** Each question is about one namespace. */
  readonly isPerNamespace: boolean;
  /** Its values must be unique, so the server claims each new one. */
  readonly isClaimed: boolean;
  /** One for each namespace, where those are known at load. */
  readonly selected: readonly Selected[];
}

/** One question about other objects, with nothing left to work out. */
export interface Reading {
  readonly need: Need;
  readonly from: Selected;
  /** `undefined` for all, and for a cluster-scoped kind. */
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  readonly key: string | undefined;
}

export function needOf(lookup: Lookup, own: KindName, scope: Scope, isClaimed = false): Need {
  const { group, versions, kind: kindName, resource } = lookup.kind ?? own;
  const kind = {
    group,
    versions,
    kind: kindName,
    resource,
    scope: scopeOfKind(lookup.kind ?? own) as KindScope,
  };
  const { reach, fixedNamespace, fixedName: name, fields, index } = lookup;
  const isPerNamespace = kind.scope === "Namespaced" && reach !== "all";
  const isLimited =
    isPerNamespace && reach === "own" && (scopeOfKind(own) === "Namespaced" || isCore(own, "Namespace"));
  const namespaces = (isLimited ? onlyNamespaces(scope) : undefined) ?? [fixedNamespace];
  const isMetadataOnly = [...fields, ...(index?.fields ?? [])].every(({ path: { segments }, isWhole }) => {
    const [top] = segments;
    return top === undefined ? !isWhole : "name" in top && top.name === "metadata";
  });
  const selected = namespaces.map((namespace) => {
    const parts = { kind, namespace, name, isMetadataOnly };
    return { id: JSON.stringify(parts), ...parts };
  });
  return { lookup, kind, isPerNamespace, isClaimed, selected };
}

/** As kubectl and RBAC errors write it, such as `ingresses.networking.k8s.io`. */
export function resourceName({ group, resource }: KindName): string {
  return group === "" ? resource : `${resource}.${group}`;
}
