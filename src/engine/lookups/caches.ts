import { isObject, type JsonObject, valueAt } from "../../base/json/values.js";
import type { ObjectIdentity } from "../../k8s/identity.js";
import { isCore, type KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { NAMESPACE_NAME } from "../../k8s/scope/scope.js";
import type { OtherObject } from "../../rules/js/lookups.js";
import type { BoundLookup, CacheQuery, CacheTarget } from "./bound-lookup.js";
import { Cache } from "./cache.js";
import type { CachePlan, ObjectName } from "./cache-plan.js";

/** Where the answers to queries come from: a server's watched caches, files, or the lists of an audit. */
export interface Caches {
  /** `namespace` is that of the object that is written. */
  canAnswer(lookup: BoundLookup, namespace: string): boolean;
  find(query: CacheQuery): Iterable<OtherObject>;
}

/** The object as the API server would store it: with its namespace, and for a Namespace with the label of its name. */
function asStored(object: JsonObject, kind: KindName, { namespace, name }: ObjectName): JsonObject {
  const metadata = { ...(isObject(object.metadata) && object.metadata), ...(namespace && { namespace }) };
  const labels = valueAt(metadata, ["labels"]);
  const nameLabel = isCore(kind, "Namespace") && {
    labels: { ...(isObject(labels) && labels), [NAMESPACE_NAME]: name },
  };
  return { ...object, metadata: { ...metadata, ...nameLabel } };
}

const isOfKind = ({ kind }: CacheTarget, other: Pick<KindName, "group" | "kind">): boolean =>
  kind.group === other.group && kind.kind === other.kind;

/** Caches that are filled once, before anything is judged. They cannot answer for a kind of which no object was given. */
export class FixedCaches implements Caches {
  readonly #caches: Map<string, Cache>;
  readonly #filled = new Set<string>();
  /** The caches that lack an object because it was given in another version. A reference to it must not count as missing. */
  readonly #inOtherVersions = new Set<string>();

  constructor(plans: readonly CachePlan[]) {
    this.#caches = new Map(plans.map((plan) => [plan.target.id, new Cache(plan)]));
  }

  /** A later object takes the place of an earlier one of the same name. Gives false if its fields cannot be read. */
  add(object: JsonObject, identity: ObjectIdentity): boolean {
    let isReadable = true;
    for (const cache of this.#caches.values()) {
      const { target } = cache.plan;
      if (!isOfKind(target, identity)) continue;
      const { id, kind, isMetadataOnly } = target;
      const [name, namespace] = [identity.name, kind.scope === "Cluster" ? "" : identity.namespace];
      if (isMetadataOnly || kind.versions.includes(identity.version)) {
        this.#filled.add(id);
        cache.put(asStored(object, kind, { namespace, name }), { namespace, name });
      } else {
        this.#inOtherVersions.add(id);
        isReadable = false;
      }
    }
    return isReadable;
  }

  /** Takes a cache that holds all the objects of its target, even if there are none. */
  complete(cache: Cache): void {
    const { id } = cache.plan.target;
    this.#caches.set(id, cache);
    this.#filled.add(id);
  }

  canAnswer(lookup: BoundLookup, namespace: string): boolean {
    return lookup.targets.every(({ id }) =>
      lookup.isOwnNamespace
        ? namespace === "" || this.#caches.get(id)?.get({ namespace: "", name: namespace }) !== undefined
        : this.#filled.has(id) && (lookup.index !== undefined || !this.#inOtherVersions.has(id)),
    );
  }

  find(query: CacheQuery): Iterable<OtherObject> {
    return this.#caches.get(query.target.id)?.find(query) ?? [];
  }
}
