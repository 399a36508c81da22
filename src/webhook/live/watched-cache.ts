import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { textAt } from "../../base/json/values.js";
import { type CacheQuery, resourceName } from "../../engine/lookups/bound-lookup.js";
import { Cache } from "../../engine/lookups/cache.js";
import type { CachedObject, CachePlan } from "../../engine/lookups/cache-plan.js";
import { absenceText, fill, servedCollection } from "../../engine/lookups/listing.js";
import { type ApiClient, hasCode } from "../../k8s/cluster/api-client.js";
import type { Collection } from "../../k8s/cluster/listing.js";
import { WATCH_SECONDS, type WatchEvent, watch } from "../../k8s/cluster/watch.js";
import { identityOf } from "../../k8s/identity.js";
import { failureText, RecurringFault } from "./faults.js";

/** A healthy watch is heard from more often than this. Every answer of an older cache is confirmed, even to allow a write. */
export const MAX_AGE_SECONDS: number = WATCH_SECONDS + 10;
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
  /** Readiness rests on this, so it stays true through later faults. Otherwise every replica would leave the Service at once. */
  isFilled = false;
  readonly fault: RecurringFault;
  readonly #options: CacheOptions;
  /** `undefined` while the kind is not served. */
  #collection: Collection | undefined;
  /** Where the next watch starts. Without it, a list comes first. */
  #resourceVersion: string | undefined;
  #heardAt = performance.now();
  #failures = 0;

  constructor(plan: CachePlan, options: CacheOptions) {
    this.plan = plan;
    this.cache = new Cache(plan);
    this.fault = new RecurringFault(options.log);
    this.#options = options;
  }

  /** The time since the API server last showed that nothing was missed. */
  get ageSeconds(): number {
    return (performance.now() - this.#heardAt) / 1000;
  }

  get isCurrent(): boolean {
    return this.isFilled && this.ageSeconds <= MAX_AGE_SECONDS;
  }

  /** Asks the API server for the objects of one name, or for all in a namespace. The cache is left as it is. */
  async fetch(
    { namespace, name }: Pick<CacheQuery, "namespace" | "name">,
    signal: AbortSignal,
  ): Promise<Cache> {
    const [{ api }, { target }, cache] = [this.#options, this.plan, new Cache(this.plan)];
    try {
      const collection = this.#collection ?? (await servedCollection(api, target, signal));
      if (collection) await fill(api, cache, { ...collection, namespace, name }, signal);
    } catch (cause) {
      // A 404 means that the CRD is gone, unless the kind is served in another version.
      const isGone = hasCode(cause, 404) && (await servedCollection(api, target, signal)) === undefined;
      if (!isGone) throw new Error(this.#failureText("list", cause), { cause });
    }
    return cache;
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const verb = this.#resourceVersion === undefined ? "list" : "watch";
      try {
        await (verb === "list" ? this.#list(signal) : this.#watch(signal));
      } catch (error) {
        if (!signal.aborted) await this.#recover(verb, error);
      }
    }
  }

  async #recover(verb: string, error: unknown): Promise<void> {
    const needsList = hasCode(error, 404, 410);
    if (!needsList) this.fault.report(this.#failureText(verb, error));
    // A watch that dropped once is resumed. After a longer outage we list again, since the cluster may have been restored from a backup.
    if (needsList || (this.#failures > 0 && !hasCode(error, 403))) this.#resourceVersion = undefined;
    await sleep(Math.min(100 * 2 ** this.#failures++, MAX_RETRY_MS) * (0.5 + Math.random() / 2));
  }

  #failureText(verb: string, error: unknown): string {
    const { kind, namespace } = this.plan.target;
    return failureText({ verb, resource: resourceName(kind), namespace }, error);
  }

  async #list(signal: AbortSignal): Promise<void> {
    const [{ api, onList }, { target }, cache] = [this.#options, this.plan, new Cache(this.plan)];
    const startedAt = performance.now();
    const collection = await servedCollection(api, target, signal);
    this.#collection = collection;
    this.#resourceVersion = collection && (await fill(api, cache, collection, signal));
    this.cache = cache;
    this.#heardAt = startedAt;
    if (collection !== undefined) return onList();
    this.isFilled = true;
    this.fault.report(absenceText(target));
    await sleep(ABSENT_POLL_MS);
  }

  async #watch(signal: AbortSignal): Promise<void> {
    const startedAt = performance.now();
    await watch(this.#options.api, this.#collection as Collection, {
      resourceVersion: this.#resourceVersion as string,
      signal,
      onOpen: () => {
        this.isFilled = true;
        this.fault.clear();
      },
      onEvent: (event) => this.#apply(event),
    });
    this.#failures = 0;
    // A watch that was cut short, as by an API server that is stopping, does not show that the cache is current.
    if (performance.now() - startedAt > (WATCH_SECONDS - 1) * 1000) this.#heardAt = performance.now();
    else await sleep(100);
  }

  #apply({ type, object }: WatchEvent): void {
    const name = identityOf(object);
    if (type === "DELETED") {
      this.cache.remove(name);
    } else if (type !== "BOOKMARK") {
      const before = this.cache.get(name);
      this.#options.onWrite(this.plan, this.cache.put(object, name), before);
    }
    this.#resourceVersion = textAt(object, ["metadata", "resourceVersion"]);
    this.#heardAt = performance.now();
    this.#failures = 0;
  }
}
