import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { textAt } from "../../base/json/values.js";
import { resourceName } from "../../engine/lookups/bound-lookup.js";
import { Cache } from "../../engine/lookups/cache.js";
import type { CachedObject, CachePlan } from "../../engine/lookups/cache-plan.js";
import { absenceText, fill, servedCollection } from "../../engine/lookups/listing.js";
import { type ApiClient, hasCode } from "../../k8s/cluster/api-client.js";
import type { Collection } from "../../k8s/cluster/listing.js";
import { type WatchEvent, watch } from "../../k8s/cluster/watch.js";
import { identityOf } from "../../k8s/identity.js";
import type { Snapshot } from "./changes.js";
import { RecurringFault, readingFailureText } from "./faults.js";

/** Every answer of an older cache is confirmed, even to allow a write. A healthy one stays under 20 s. */
export const MAX_AGE_SECONDS = 30;
/** An API server sends a bookmark 2 s before it ends a watch, so this is the quickest way to one. */
const SHORT_WATCH_SECONDS = 3;
const ABSENT_POLL_MS = 1000;
const MAX_RETRY_MS = 4000;

export interface CacheOptions {
  readonly api: ApiClient;
  readonly log: Logger;
  /** An object was created or changed. */
  onWrite(plan: CachePlan, entry: CachedObject, before: CachedObject | undefined): void;
  /** Everything was listed anew, so some writes may have passed unseen. */
  onList(): void;
}

/** The objects of one target, kept up to date by a list and a watch. */
export class WatchedCache {
  readonly plan: CachePlan;
  cache: Cache;
  /** `undefined` while the kind is not served. */
  collection: Collection | undefined;
  /** It has been listed and watched. This stays true through later faults. */
  hasStarted = false;
  readonly fault: RecurringFault;
  readonly #options: CacheOptions;
  /** Where the next watch starts. Without it, a list comes first. */
  #resourceVersion: string | undefined;
  /** The cache has every change that was stored before this time. */
  #completeAt = performance.now();
  #failures = 0;
  #watchesWithoutBookmark = 0;

  constructor(plan: CachePlan, options: CacheOptions) {
    this.plan = plan;
    this.cache = new Cache(plan);
    this.fault = new RecurringFault(options.log);
    this.#options = options;
  }

  /** How far behind the API server the cache is, at most. */
  get ageSeconds(): number {
    return (performance.now() - this.#completeAt) / 1000;
  }

  get isCurrent(): boolean {
    return this.hasStarted && this.ageSeconds <= MAX_AGE_SECONDS;
  }

  /** `undefined` while there is no watch to resume. */
  get snapshot(): Snapshot | undefined {
    const [{ cache, collection }, resourceVersion] = [this, this.#resourceVersion];
    return collection && resourceVersion !== undefined ? { cache, collection, resourceVersion } : undefined;
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      // Watches that bring no bookmark have fallen behind, or the cluster may have been restored from a backup meanwhile.
      const snapshot = this.#watchesWithoutBookmark < 2 ? this.snapshot : undefined;
      try {
        await (snapshot ? this.#watch(snapshot, signal) : this.#list(signal));
      } catch (error) {
        if (!signal.aborted) await this.#recover(snapshot ? "watch" : "list", error);
      }
    }
  }

  async #recover(verb: string, error: unknown): Promise<void> {
    if (hasCode(error, 404, 410)) this.#resourceVersion = undefined;
    else this.fault.report(readingFailureText(verb, this.plan.target, error));
    // A list does not help a watch that is forbidden.
    if (verb === "watch" && hasCode(error, 403)) this.#watchesWithoutBookmark = 0;
    await sleep(Math.min(100 * 2 ** this.#failures++, MAX_RETRY_MS) * (0.5 + Math.random() / 2));
  }

  async #list(signal: AbortSignal): Promise<void> {
    const [{ api, log, onList }, { target }, cache] = [this.#options, this.plan, new Cache(this.plan)];
    const askedAt = performance.now();
    const collection = await servedCollection(api, target, { signal });
    this.#resourceVersion = collection && (await fill(api, cache, collection, { signal }));
    this.collection = collection;
    this.cache = cache;
    this.#completeAt = askedAt;
    this.#watchesWithoutBookmark = 0;
    if (collection !== undefined) {
      if (!this.hasStarted)
        log.info({ resource: resourceName(target.kind), objects: cache.size }, "cache filled");
      return onList();
    }
    this.hasStarted = true;
    this.fault.report(absenceText(target));
    await sleep(ABSENT_POLL_MS);
  }

  /**
   * That an event arrives says nothing of how old it is, so only a bookmark makes the cache younger.
   * The API server sends it after all that it had before, and it cannot have done so before we asked for the watch.
   */
  async #watch({ collection, resourceVersion }: Snapshot, signal: AbortSignal): Promise<void> {
    const askedAt = performance.now();
    this.#watchesWithoutBookmark++;
    await watch(this.#options.api, collection, {
      resourceVersion,
      seconds: this.ageSeconds > MAX_AGE_SECONDS / 2 ? SHORT_WATCH_SECONDS : undefined,
      signal,
      onOpen: () => {
        this.hasStarted = true;
        this.fault.clear();
      },
      onEvent: (event) => this.#apply(event, askedAt),
    });
    this.#failures = 0;
    // An API server that is stopping ends each watch at once.
    if (this.#watchesWithoutBookmark > 0) await sleep(100);
  }

  #apply({ type, object }: WatchEvent, askedAt: number): void {
    const name = identityOf(object);
    if (type === "BOOKMARK") {
      this.#completeAt = askedAt;
      this.#watchesWithoutBookmark = 0;
    } else if (type === "DELETED") {
      this.cache.remove(name);
    } else {
      const before = this.cache.get(name);
      this.#options.onWrite(this.plan, this.cache.put(object, name), before);
    }
    this.#resourceVersion = textAt(object, ["metadata", "resourceVersion"]);
    this.#failures = 0;
  }
}
