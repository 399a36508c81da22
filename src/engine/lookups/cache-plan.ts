import { distinctBy } from "../../base/distinct.js";
import { textAt } from "../../base/json/values.js";
import { keysIn } from "../../rules/js/index-keys.js";
import type { OtherObject } from "../../rules/js/lookups.js";
import { indexId } from "../../rules/passes/identity.js";
import { indexWords } from "../../rules/passes/to-words.js";
import type { Index } from "../../rules/tree/lookup.js";
import type { BoundLookup, CacheQuery, CacheTarget } from "./bound-lookup.js";
import { type KeptFields, keep, keptFields } from "./kept-fields.js";

export interface ObjectName {
  /** `""` for a cluster-scoped object. */
  readonly namespace: string;
  readonly name: string;
}

/** What a cache holds of one object. */
export interface CachedObject extends OtherObject {
  /** Its keys in all the indexes of its cache. */
  readonly keys: readonly string[];
  readonly uid: string;
  readonly resourceVersion: string;
}

type IndexedLookup = BoundLookup & { readonly index: Index };

const NO_FIELDS = Object.freeze({});
const NO_KEYS: readonly string[] = Object.freeze([]);

/**
 * The name of an index in its claims. Leases are named after it, so it must be the same in every release.
 * Two indexes can have the same words, as those of `spec["a.b"]` and `spec.a.b` do. The later one then gets a number.
 */
function claimName({ index }: IndexedLookup, all: readonly IndexedLookup[]): string {
  const words = indexWords(index);
  const namesakes = all.filter((one) => one.isClaimed && indexWords(one.index) === words);
  const position = [...new Set(namesakes.map((one) => indexId(one.index)))].indexOf(indexId(index));
  return position > 0 ? `${words} #${position + 1}` : words;
}

/** What one cache keeps of its objects, and by which keys it finds them. It follows from the lookups that use the cache. */
export class CachePlan {
  readonly target: CacheTarget;
  readonly lookups: readonly BoundLookup[];
  readonly #kept: KeptFields;
  /** One lookup for each distinct index. A key starts with the position of its index here. */
  readonly #indexed: readonly IndexedLookup[];
  readonly #positions: ReadonlyMap<BoundLookup, number>;
  readonly #claimNames: readonly string[];

  constructor(target: CacheTarget, lookups: readonly BoundLookup[]) {
    this.target = target;
    this.lookups = lookups;
    this.#kept = keptFields(lookups.flatMap(({ fields }) => fields));
    const indexed = lookups.filter((one): one is IndexedLookup => one.index !== undefined);
    const idOf = ({ index, isPerNamespace, isClaimed }: IndexedLookup): string =>
      `${isPerNamespace} ${isClaimed} ${indexId(index)}`;
    this.#indexed = distinctBy(indexed, idOf);
    const ids = this.#indexed.map(idOf);
    this.#positions = new Map(indexed.map((one) => [one, ids.indexOf(idOf(one))]));
    this.#claimNames = this.#indexed.map((one) => claimName(one, indexed));
  }

  cachedFormOf(object: unknown, { namespace, name }: ObjectName): CachedObject {
    const keys = this.#indexed.flatMap((lookup) =>
      Array.from(keysIn(lookup.index, object), (key) => this.keyOf({ lookup, namespace, key })),
    );
    return {
      namespace,
      name,
      fields: this.#kept.named.size > 0 || this.#kept.isWhole ? keep(object, this.#kept) : NO_FIELDS,
      keys: keys.length === 0 ? NO_KEYS : keys,
      uid: textAt(object, ["metadata", "uid"]),
      resourceVersion: textAt(object, ["metadata", "resourceVersion"]),
    };
  }

  keyOf({ lookup, namespace, key }: Pick<CacheQuery, "lookup" | "namespace" | "key">): string {
    // `join` gives one flat string. A template literal would keep its parts alive.
    return [this.#positions.get(lookup), lookup.isPerNamespace ? namespace : "", key].join(" ");
  }

  /** For a key that must be unique: a text that names it alike in every replica and every release. */
  claimOf(key: string): string | undefined {
    const position = Number.parseInt(key, 10);
    const { isClaimed, kind } = this.#indexed[position] as IndexedLookup;
    return isClaimed
      ? JSON.stringify([kind.group, kind.kind, this.#claimNames[position], key.slice(key.indexOf(" ") + 1)])
      : undefined;
  }
}

/** Lookups of the same objects share a cache. */
export function planCaches(lookups: readonly BoundLookup[]): CachePlan[] {
  const all = lookups.flatMap(({ targets }) => targets);
  return distinctBy(all, ({ id }) => id).map(
    (target) =>
      new CachePlan(
        target,
        lookups.filter(({ targets }) => targets.some(({ id }) => id === target.id)),
      ),
  );
}
