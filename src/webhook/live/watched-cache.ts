import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { textAt } from "../../base/json/values.js";
import { resourceName } from "../../engine/lookups/bound-lookup.js";
import { Cache } from "../../engine/lookups/cache.js";
import type { CachedObject, CachePlan } from "../../engine/lookups/cache-plan.js";
import { absenceText, fill, servedCollection } from "../../engine/lookups/listing.js";
import { type ApiClient, hasCode } from "../../k8s/cluster/api-client.js";
import type { Collection } from "../../k8s/cluster/listing.js";
import type { WatchEvent } from "../../k8s/cluster/watch.js";
import { identityOf } from "../../k8s/identity.js";
import type { Snapshot } from "./changes.js";
import { RecurringFault, readingFailureText } from "./faults.js";
import { measuredWatch, SHORT_WATCH_SECONDS } from "./measured-watch.js";

/** Every answer of an older cache is confirmed, even to allow a write. A healthy one stays within two watches. */
export const MAX_AGE_SECONDS = 30;
const WATCH_SECONDS = 10;
const ABSENT_POLL_MS = 1000;
const MAX_RETRY_MS = 4000;
/** After an outage of more tries than this we list again, since the cluster may have been restored from a backup. */
const MAX_RESUMES = 3;

export interface CacheOptions {
  readonly api: ApiClient;
  readonly log: Logger;
  /** An object was created or changed. */
  onWrite(plan: CachePlan, entry: CachedObject, before: CachedObject | undefined): void;
  onRemove?(): void;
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
    return this.hasStarted && !this.#isStale;
  }

  get #isStale(): boolean {
    return this.ageSeconds > MAX_AGE_SECONDS;
  }

  /** `undefined` while there is no watch to resume. */
  get snapshot(): Snapshot | undefined {
    const [{ cache, collection }, resourceVersion] = [this, this.#resourceVersion];
    return collection && resourceVersion !== undefined ? { cache, collection, resourceVersion } : undefined;
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const [{ snapshot }, wasStale] = [this, this.#isStale];
      try {
        await (snapshot ? this.#watch(snapshot, signal) : this.#list(signal));
      } catch (error) {
        if (!signal.aborted) await this.#recover(snapshot ? "watch" : "list", error);
      }
      // A whole watch has not caught up, as when it trickles. A list may be quicker.
      if (snapshot && wasStale && this.#isStale) this.#resourceVersion = undefined;
    }
  }

  async #recover(verb: string, error: unknown): Promise<void> {
    const isGone = hasCode(error, 404, 410);
    if (!isGone) this.fault.report(readingFailureText(verb, this.plan.target, error));
    if (isGone || (this.#failures >= MAX_RESUMES && !hasCode(error, 403))) this.#resourceVersion = undefined;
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
    if (collection !== undefined) {
      if (!this.hasStarted)
        log.info({ resource: resourceName(target.kind), objects: cache.size }, "cache filled");
      return onList();
    }
    this.hasStarted = true;
    this.fault.report(absenceText(target));
    await sleep(ABSENT_POLL_MS);
  }

  async #watch({ collection, resourceVersion }: Snapshot, signal: AbortSignal): Promise<void> {
    const askedAt = performance.now();
    await measuredWatch(this.#options.api, collection, {
      resourceVersion,
      seconds: this.ageSeconds > MAX_AGE_SECONDS / 2 ? SHORT_WATCH_SECONDS : WATCH_SECONDS,
      signal,
      onOpen: () => {
        this.hasStarted = true;
        this.fault.clear();
      },
      onEvent: (event) => this.#apply(event),
      onComplete: () => {
        this.#completeAt = Math.max(this.#completeAt, askedAt);
      },
    });
    this.#failures = 0;
  }

  #apply({ type, object }: WatchEvent): void {
    const name = identityOf(object);
    if (type === "DELETED") {
      this.cache.remove(name);
      this.#options.onRemove?.();
    } else if (type !== "BOOKMARK") {
      const before = this.cache.get(name);
      this.#options.onWrite(this.plan, this.cache.put(object, name), before);
    }
    this.#resourceVersion = textAt(object, ["metadata", "resourceVersion"]);
    this.#failures = 0;
  }
}
