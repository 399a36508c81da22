// A request to judge, and whether it is in a validator's scope.
import { type JsonObject, textAt, valueAt } from "../base/json/values.js";
import { apiVersionOf, type GroupVersion } from "../k8s/identity.js";
import { isControlPlane, isMadeByControlPlane, isOwnRight } from "../k8s/scope/every-kind.js";
import { isCore } from "../k8s/scope/kubernetes-kinds.js";
import { meets } from "../k8s/scope/label-selector.js";
import { includesNamespace, includesVersion, type Scope } from "../k8s/scope/scope.js";
import type { User } from "../rules/checks/rule.js";
import type { Caches } from "./lookups/caches.js";
import type { Kind } from "./registry/registry.js";
import type { Operation } from "./registry/routes.js";

export interface Write {
  readonly kind: Kind;
  readonly version: string;
  /** For a delete, the stored object. For an eviction or a connection, only its name and namespace. */
  readonly object: JsonObject;
  readonly old?: JsonObject | undefined;
  /** Without it, requester rules do not run. */
  readonly user?: User | undefined;
  /** The object is at rest, so rules about creates and about `request` do not run. */
  readonly isStored?: boolean | undefined;
  /** What the client wrote, if that is not `version`. */
  readonly writtenAs?: GroupVersion | undefined;
  /** The options of an exec or an attach. */
  readonly connection?: unknown;
  /** By default an update if there is `old`, and else a create. */
  readonly operation?: Operation | undefined;
  readonly subresource?: string | undefined;
  /** By default the one in the object's metadata. */
  readonly namespace?: string | undefined;
  /** For a manifest that has no name, what tells it from the others. */
  readonly name?: string | undefined;
  /** Without them, rules that have lookups do not run. */
  readonly caches?: Caches | undefined;
  /** Without them, a `namespaceSelector` is taken as met. */
  readonly namespaceLabels?: unknown;
  /** From an API server: the id of the scope that it matched, or `""` if its registration names none. */
  readonly matchedScope?: string | undefined;
}

const labelsOf = (object: unknown): unknown => valueAt(object, ["metadata", "labels"]);

export function namespaceOf({ namespace, object }: Write): string {
  return namespace || textAt(object, ["metadata", "namespace"]);
}

/** As in Kubernetes, a Namespace is in itself. Any other cluster-scoped object is in none, which is `""`. */
export function containingNamespace(write: Write): string {
  if (isCore(write.kind, "Namespace")) return textAt(write.object, ["metadata", "name"]);
  return write.kind.scope === "Cluster" ? "" : namespaceOf(write);
}

/** What rules read as `request`. */
export function requestOf({ kind, version, isStored, writtenAs, connection }: Write): JsonObject | undefined {
  if (isStored) return undefined;
  const apiVersion = apiVersionOf(writtenAs ?? { group: kind.group, version });
  if (connection === undefined) return { apiVersion };
  const container = textAt(connection, ["container"]) || undefined;
  return { apiVersion, command: valueAt(connection, ["command"]), container };
}

/** An object that was outside a selector has never been judged, so the violations that it brings along are not forgiven. */
export function entersScope({ objectLabels }: Scope, { old }: Write): boolean {
  return old !== undefined && objectLabels.length > 0 && !meets(objectLabels, labelsOf(old));
}

/** As in Kubernetes, an object that is in no namespace is in every scope of namespaces. */
function isInNamespaces(scope: Scope, write: Write): boolean {
  if (scope.names.length + scope.namespaceLabels.length === 0 && !scope.globs) return true;
  const [{ kind, namespaceLabels }, name] = [write, containingNamespace(write)];
  if (kind.scope === "Cluster" && !isCore(kind, "Namespace")) return true;
  return (
    (name === "" || includesNamespace(scope, name)) &&
    (namespaceLabels === undefined || meets(scope.namespaceLabels, namespaceLabels))
  );
}

/** Whether a validator of every kind passes over a write of a kind that it judges. */
function isLeftOut({ everyKind }: Scope, write: Write): boolean {
  if (everyKind === undefined) return false;
  const { kind, object, user, isStored } = write;
  const isInNoNamespace =
    !isCore(kind, "Namespace") && (kind.scope === "Cluster" || namespaceOf(write) === "");
  const isByControlPlane = user !== undefined && isControlPlane(user);
  if (!isInNoNamespace) return (isByControlPlane || isStored === true) && isMadeByControlPlane(kind, object);
  return everyKind === "namespaced" || isByControlPlane || isOwnRight(kind, object);
}

/** Whether the API server sent the write for another scope than this one. */
export function isMatchedForOther(
  scope: Scope,
  { kind, matchedScope }: Pick<Write, "kind" | "matchedScope">,
): boolean {
  if (matchedScope === undefined || matchedScope === scope.id) return false;
  // Its own webhook always names a scope, so this is the webhook of one kind.
  if (scope.everyKind && matchedScope === "") return true;
  // The path names another scope of this kind, or, during an upgrade, one that this server does not know. In the second case
  // we judge, except under a namespaceSelector: nobody has tested that, and allowing is safer than a false denial.
  return scope.namespaceLabels.length > 0 || kind.validators.some((one) => one.scope.id === matchedScope);
}

/** As in Kubernetes, an `objectSelector` may be met by the old object alone, so no write escapes a rule by dropping a label. */
export function isInScope(scope: Scope, write: Write): boolean {
  const { version, object, old } = write;
  const isSelected =
    scope.objectLabels.length === 0 ||
    [object, old].some((one) => one && meets(scope.objectLabels, labelsOf(one)));
  return (
    includesVersion(scope, version) &&
    !isLeftOut(scope, write) &&
    isSelected &&
    !isMatchedForOther(scope, write) &&
    isInNamespaces(scope, write)
  );
}
