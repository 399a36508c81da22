import { failureText } from "../../k8s/cluster/faults.js";
import type { WatchEvent } from "../../k8s/cluster/watch.js";
import {
  type Position,
  WatchedCollection,
  type WatchedOptions,
} from "../../k8s/cluster/watched-collection.js";
import { identityOf } from "../../k8s/identity.js";
import { type CacheTarget, resourceName } from "./bound-lookup.js";
import { Cache } from "./cache.js";
import type { CachedObject, CachePlan } from "./cache-plan.js";
import { absenceText, fill, servedCollection } from "./listing.js";

/** A server confirms every answer of an older cache, even to allow a write. */
export const MAX_AGE_SECONDS = 30;

export interface CacheOptions extends Omit<WatchedOptions, "maxAgeSeconds"> {
  /** An object was created or changed. */
  onWrite(plan: CachePlan, entry: CachedObject, before: CachedObject | undefined): void;
  onRemove?(plan: CachePlan, before: CachedObject | undefined): void;
  /** Everything was listed anew, so some writes may have passed unseen. */
  onList(): void;
}

/** A cache, and the version of its collection up to which it has every change. */
export interface Snapshot extends Position {
  readonly cache: Cache;
}

export function readingFailureText(verb: string, { kind, namespace }: CacheTarget, error: unknown): string {
  return failureText({ verb, resource: resourceName(kind), namespace }, error);
}

/** The objects of one target, kept up to date by a list and a watch. */
export class WatchedCache extends WatchedCollection {
  readonly plan: CachePlan;
  cache: Cache;
  readonly #options: CacheOptions;

  constructor(plan: CachePlan, options: CacheOptions) {
    const { kind, namespace } = plan.target;
    super({ resource: resourceName(kind), namespace }, { ...options, maxAgeSeconds: MAX_AGE_SECONDS });
    this.plan = plan;
    this.cache = new Cache(plan);
    this.#options = options;
  }

  /** `undefined` while there is no watch to resume. */
  get snapshot(): Snapshot | undefined {
    return this.position && { ...this.position, cache: this.cache };
  }

  protected async list(signal: AbortSignal): Promise<Position | undefined> {
    const [{ api, log, onList }, { target }, cache] = [this.#options, this.plan, new Cache(this.plan)];
    const collection = await servedCollection(api, target, { signal });
    const position = collection && {
      collection,
      resourceVersion: await fill(api, cache, collection, { signal }),
    };
    this.cache = cache;
    if (position === undefined) this.fault.report(absenceText(target));
    else {
      if (!this.hasStarted)
        log.info({ resource: resourceName(target.kind), objects: cache.size }, "cache filled");
      onList();
    }
    return position;
  }

  protected apply({ type, object }: WatchEvent): void {
    const name = identityOf(object);
    const before = this.cache.get(name);
    if (type === "DELETED") {
      this.cache.remove(name);
      this.#options.onRemove?.(this.plan, before);
    } else this.#options.onWrite(this.plan, this.cache.put(object, name), before);
  }
}
