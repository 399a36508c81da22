import { isSameJson } from "../../base/json/values.js";
import type { CacheQuery } from "../../engine/lookups/bound-lookup.js";
import { type CachedObject, CachePlan, planCaches } from "../../engine/lookups/cache-plan.js";
import { type Caches, FixedCaches } from "../../engine/lookups/caches.js";
import { auditLookups } from "../../engine/lookups/outside-admission.js";
import { WatchedCache } from "../../engine/lookups/watched-cache.js";
import type { WatchedOptions } from "../../k8s/cluster/watched-collection.js";
import { narrowed } from "../audit/other-objects.js";
import type { AuditScope } from "../audit/plan.js";

/** The other objects that rules read, and which answers have changed. A read is a short text that stands for a query. */
export class WatchedLookups {
  readonly watched: readonly WatchedCache[];
  readonly caches: FixedCaches;
  /** The position of each cache, by the id of its target. */
  readonly #positions: ReadonlyMap<string, number>;
  readonly #complete = new Set<WatchedCache>();
  #changed = new Set<string>();
  #wasListed = false;

  constructor({ registry, namespace }: AuditScope, options: WatchedOptions) {
    const plans = planCaches(auditLookups(registry));
    this.caches = new FixedCaches(plans);
    this.#positions = new Map(plans.map(({ target }, at) => [target.id, at]));
    this.watched = plans.map((plan, at) => {
      const watched: WatchedCache = new WatchedCache(new CachePlan(narrowed(plan, namespace), plan.lookups), {
        ...options,
        onWrite: (_, entry, before) => this.#noteChange(at, entry, before),
        onRemove: (_, before) => this.#noteChange(at, undefined, before),
        onList: () => this.#take(watched),
      });
      return watched;
    });
  }

  /** The caches, which add each query that they answer to `reads`. */
  recordingIn(reads: Set<string>): Caches {
    return {
      canAnswer: (lookup, namespace) => this.caches.canAnswer(lookup, namespace),
      find: (query) => {
        const at = this.#positions.get(query.target.id);
        if (at !== undefined) reads.add(this.#readOf(at, query));
        return this.caches.find(query);
      },
    };
  }

  /** The reads whose answers have changed since the last call. After a list, any may have. */
  takeChanges(): ReadonlySet<string> | "all" {
    // A kind that is not served has no objects. Once it has had some, we wait for their deletions instead.
    for (const one of this.watched) if (one.hasStarted && !this.#complete.has(one)) this.#take(one);
    const changes = this.#wasListed ? "all" : this.#changed;
    [this.#changed, this.#wasListed] = [new Set(), false];
    return changes;
  }

  #take(watched: WatchedCache): void {
    this.caches.complete(watched.cache);
    this.#complete.add(watched);
    this.#wasListed = true;
  }

  #readOf(at: number, query: CacheQuery): string {
    const { namespace = "", name } = query;
    return (
      name === undefined
        ? [at, (this.watched[at] as WatchedCache).plan.keyOf(query)]
        : [at, "name", namespace, name]
    ).join(" ");
  }

  #noteChange(at: number, now: CachedObject | undefined, before: CachedObject | undefined): void {
    if (now && before && isSameJson([now.fields, now.keys], [before.fields, before.keys])) return;
    for (const { namespace, name, keys } of [now ?? [], before ?? []].flat())
      for (const read of [`name ${namespace} ${name}`, ...keys]) this.#changed.add(`${at} ${read}`);
  }
}
