// A request to judge, and which validators judge it.
import { isSameJson, type JsonObject, textAt, valueAt } from "../base/json/values.js";
import { isCore } from "../k8s/scope/kubernetes-kinds.js";
import { meets } from "../k8s/scope/label-selector.js";
import { includesNamespace, type Scope } from "../k8s/scope/scope.js";
import type { User } from "../rules/checks/rule.js";
import type { Effort } from "./effort.js";
import type { KnownObjects } from "./lookups/known-objects.js";
import type { EnforcedRoute, EnforcedValidator } from "./registry/enforced.js";
import type { Kind } from "./registry/registry.js";
import type { Operation } from "./registry/routes.js";

export interface Write {
  /** For a delete, the stored object. For an eviction or a connection, only its name and namespace. */
  readonly object: JsonObject;
  readonly old?: JsonObject | undefined;
  /** Without it, requester rules do not run. */
  readonly user?: User | undefined;
  /** An update if there is `old`, and else a create, unless it is given. */
  readonly operation?: Operation | undefined;
  readonly subresource?: string | undefined;
  /** Where it is not the object's own. */
  readonly namespace?: string | undefined;
  /** For a manifest that has no name, what tells it from the others. */
  readonly name?: string | undefined;
  /** Without it, nothing is cut short. */
  readonly effort?: Effort | undefined;
  /** Without them, rules that read other objects do not run. */
  readonly others?: KnownObjects | undefined;
  /** Where they are known. A selector on them is otherwise taken as met. */
  readonly namespaceLabels?: unknown;
  /** From an API server: the id of the scope that it matched, or `""` if its registration names none. */
  readonly matchedScope?: string | undefined;
}

export interface Judging {
  readonly enforced: EnforcedValidator;
  readonly route: EnforcedRoute;
}

const labelsOf = (object: unknown): unknown => valueAt(object, ["metadata", "labels"]);

/** An object from outside a selector was never judged, so what it brings along is not forgiven. */
export function entersScope({ objectLabels }: Scope, { old }: Write): boolean {
  return old !== undefined && objectLabels.length > 0 && !meets(objectLabels, labelsOf(old));
}

/** As in Kubernetes, a Namespace is in itself, and any other cluster-scoped object is in every scope of namespaces. */
function isInNamespaces(kind: Kind, scope: Scope, { object, namespace, namespaceLabels }: Write): boolean {
  if (scope.names.length + scope.namespaceLabels.length === 0) return true;
  const isNamespace = isCore(kind, "Namespace");
  if (kind.scope === "Cluster" && !isNamespace) return true;
  const name = isNamespace
    ? textAt(object, ["metadata", "name"])
    : namespace || textAt(object, ["metadata", "namespace"]);
  return (
    (name === "" || includesNamespace(scope, name)) &&
    (namespaceLabels === undefined || meets(scope.namespaceLabels, namespaceLabels))
  );
}

function isInScope(kind: Kind, { scope }: EnforcedValidator, write: Write): boolean {
  const { matchedScope, object, old } = write;
  if (matchedScope !== undefined && matchedScope !== scope.id) {
    // A registration that is older or newer than this server has not looked at this validator's namespace labels.
    if (scope.namespaceLabels.length > 0 || kind.validators.some((one) => one.scope.id === matchedScope))
      return false;
  }
  const isSelected =
    scope.objectLabels.length === 0 ||
    [object, old].some((one) => one && meets(scope.objectLabels, labelsOf(one)));
  return isSelected && isInNamespaces(kind, scope, write);
}

/** The validators whose scope holds the write, each with the route that the write takes. */
export function judgingsOf(kind: Kind, version: string, write: Write): Judging[] {
  const { object, old, subresource = "", operation = old ? "UPDATE" : "CREATE" } = write;
  const judgings: Judging[] = [];
  for (const enforced of kind.validators) {
    const route = enforced.routes.find(
      (one) => one.subresource === subresource && one.operations.includes(operation),
    );
    if (
      route === undefined ||
      !enforced.scope.versions.includes(version) ||
      !isInScope(kind, enforced, write)
    )
      continue;
    if (!route.guarded?.every((steps) => isSameJson(valueAt(object, steps), valueAt(old, steps))))
      judgings.push({ enforced, route });
  }
  return judgings;
}

/** A Scale as the object that it scales. It leaves out a count of 0. */
function scaledObject(scale: JsonObject, field: readonly string[]): JsonObject {
  const count = field.reduceRight(
    (inner: unknown, name) => ({ [name]: inner }),
    valueAt(scale, ["spec", "replicas"]) ?? 0,
  );
  return {
    metadata: {
      name: valueAt(scale, ["metadata", "name"]),
      namespace: valueAt(scale, ["metadata", "namespace"]),
    },
    ...(count as JsonObject),
  };
}

/** What the rules read of an object that came by a route. */
export function seenBy({ enforced: { view }, route: { scaled } }: Judging, object: JsonObject): JsonObject {
  return scaled ? scaledObject(object, scaled) : view ? view.of(object) : object;
}
