import type { CacheQuery } from "./bound-lookup.js";
import type { CachedObject, CachePlan, ObjectName } from "./cache-plan.js";

const idOf = (namespace: string, name: string): string => [namespace, name].join("/");

/** The objects of one target, by name and by key. Finding them takes constant time. */
export class Cache {
  readonly plan: CachePlan;
  readonly #byName = new Map<string, CachedObject>();
  /** Most keys have one object, and a set for each would double the memory. */
  readonly #byKey = new Map<string, CachedObject | Set<CachedObject>>();
  readonly #sizes = new Map<string, number>();

  constructor(plan: CachePlan) {
    this.plan = plan;
  }

  get size(): number {
    return this.#byName.size;
  }

  values(): Iterable<CachedObject> {
    return this.#byName.values();
  }

  sizeOf(namespace: string): number {
    return this.#sizes.get(namespace) ?? 0;
  }

  get({ namespace, name }: ObjectName): CachedObject | undefined {
    return this.#byName.get(idOf(namespace, name));
  }

  put(object: unknown, name: ObjectName): CachedObject {
    const cached = this.plan.cachedFormOf(object, name);
    this.remove(name);
    this.#byName.set(idOf(cached.namespace, cached.name), cached);
    this.#sizes.set(cached.namespace, this.sizeOf(cached.namespace) + 1);
    for (const key of cached.keys) {
      const held = this.#byKey.get(key);
      this.#byKey.set(
        key,
        held === undefined ? cached : (held instanceof Set ? held : new Set([held])).add(cached),
      );
    }
    return cached;
  }

  remove(name: ObjectName): void {
    const cached = this.get(name);
    if (cached === undefined) return;
    this.#byName.delete(idOf(cached.namespace, cached.name));
    const left = this.sizeOf(cached.namespace) - 1;
    if (left === 0) this.#sizes.delete(cached.namespace);
    else this.#sizes.set(cached.namespace, left);
    for (const key of cached.keys) {
      const held = this.#byKey.get(key);
      if (held instanceof Set && held.size > 1) held.delete(cached);
      else this.#byKey.delete(key);
    }
  }

  find(query: CacheQuery): Iterable<CachedObject> {
    const { namespace = "", name, key } = query;
    const named = name === undefined ? undefined : this.get({ namespace, name });
    if (key === undefined) return named ? [named] : [];
    const held = this.#byKey.get(this.plan.keyOf(query));
    const all = held instanceof Set ? held : new Set(held && [held]);
    return name === undefined ? all : named && all.has(named) ? [named] : [];
  }
}
