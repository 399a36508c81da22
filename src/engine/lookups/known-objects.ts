import { isObject, type JsonObject, valueAt } from "../../base/json/values.js";
import type { ObjectIdentity } from "../../k8s/identity.js";
import { isCore, type KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { NAMESPACE_NAME } from "../../k8s/scope/scope.js";
import type { OtherObject } from "../../rules/expression/others.js";
import type { Need, Reading, Selected } from "./need.js";
import type { ObjectName, Source } from "./source.js";
import { Store } from "./store.js";

/** Where the other objects come from: a server's caches, files, or the lists of an audit. */
export interface KnownObjects {
  /** `namespace` is that of the object that is written. */
  knows(need: Need, namespace: string): boolean;
  find(reading: Reading): Iterable<OtherObject>;
}

/** As the API server would store it. */
function asStored(object: JsonObject, kind: KindName, { namespace, name }: ObjectName): JsonObject {
  const metadata = { ...(isObject(object.metadata) && object.metadata), ...(namespace && { namespace }) };
  const labels = valueAt(metadata, ["labels"]);
  const nameLabel = isCore(kind, "Namespace") && {
    labels: { ...(isObject(labels) && labels), [NAMESPACE_NAME]: name },
  };
  return { ...object, metadata: { ...metadata, ...nameLabel } };
}

const isOfKind = ({ kind }: Selected, other: Pick<KindName, "group" | "kind">): boolean =>
  kind.group === other.group && kind.kind === other.kind;

/** Objects that are all at hand before anything is judged. Nothing is known of a kind of which none was given. */
export class GivenObjects implements KnownObjects {
  readonly #stores: Map<string, Store>;
  readonly #known = new Set<string>();
  /** Only an API server can convert between versions, so these lack an object. A reference to it must not count as missing. */
  readonly #inOtherVersions = new Set<string>();

  constructor(sources: readonly Source[]) {
    this.#stores = new Map(sources.map((source) => [source.selected.id, new Store(source)]));
  }

  /** A later object takes the place of an earlier one of the same name. Gives false if its fields cannot be read. */
  add(object: JsonObject, identity: ObjectIdentity): boolean {
    let isReadable = true;
    for (const store of this.#stores.values()) {
      const { selected } = store.source;
      if (!isOfKind(selected, identity)) continue;
      const { id, kind, isMetadataOnly } = selected;
      const [name, namespace] = [identity.name, kind.scope === "Cluster" ? "" : identity.namespace];
      if (isMetadataOnly || kind.versions.includes(identity.version)) {
        this.#known.add(id);
        store.put(asStored(object, kind, { namespace, name }), { namespace, name });
      } else {
        this.#inOtherVersions.add(id);
        isReadable = false;
      }
    }
    return isReadable;
  }

  /** The store holds all that there is of its source, even if that is nothing. */
  complete(store: Store): void {
    const { id } = store.source.selected;
    this.#stores.set(id, store);
    this.#known.add(id);
  }

  knows({ lookup, selected }: Need, namespace: string): boolean {
    return selected.every(({ id }) =>
      lookup.isOwnNamespace
        ? namespace === "" || this.#stores.get(id)?.get({ namespace: "", name: namespace }) !== undefined
        : this.#known.has(id) && (lookup.index !== undefined || !this.#inOtherVersions.has(id)),
    );
  }

  find(reading: Reading): Iterable<OtherObject> {
    return this.#stores.get(reading.from.id)?.find(reading) ?? [];
  }
}
