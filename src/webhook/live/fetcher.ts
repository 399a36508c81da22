import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { CacheQuery } from "../../engine/lookups/bound-lookup.js";
import { Cache } from "../../engine/lookups/cache.js";
import { fill, servedCollection } from "../../engine/lookups/listing.js";
import type { WatchedCache } from "../../engine/lookups/watched-cache.js";
import { readingFailureText, type Snapshot } from "../../engine/lookups/watched-cache.js";
import { type ApiClient, type CallContext, hasCode } from "../../k8s/cluster/api-client.js";
import type { Collection } from "../../k8s/cluster/listing.js";
import { type Findable, withChanges } from "./changes.js";

/** More objects than this are not listed for a review. */
const MAX_LISTED = 1000;
/** The reviews that ask within this time share one reading of the changes. */
const GATHER_MS = 50;

type Wanted = Pick<CacheQuery, "namespace" | "name">;

/** Asks the API server what a cache should hold now. The cache is left as it is. */
export class Fetcher {
  readonly #api: ApiClient;
  readonly #watched: WatchedCache;
  #nextReading: Promise<Findable> | undefined;

  constructor(api: ApiClient, watched: WatchedCache) {
    this.#api = api;
    this.#watched = watched;
  }

  /** Gives the objects of one name, or all in a namespace or in the cluster. */
  async fetch(wanted: Wanted, context: Required<CallContext>): Promise<Findable> {
    const { cache, snapshot, plan } = this.#watched;
    const size = wanted.namespace === undefined ? cache.size : cache.sizeOf(wanted.namespace);
    const isLarge = wanted.name === undefined && size > MAX_LISTED;
    try {
      return await (isLarge && snapshot
        ? this.#catchUp(snapshot, context.signal)
        : this.#list(wanted, context));
    } catch (cause) {
      throw new Error(readingFailureText("list", plan.target, cause), { cause });
    }
  }

  async #list({ namespace, name }: Wanted, context: CallContext): Promise<Findable> {
    const { plan, collection: known } = this.#watched;
    const listed = async (collection: Collection | undefined): Promise<Cache> => {
      const cache = new Cache(plan);
      if (collection) await fill(this.#api, cache, { ...collection, namespace, name }, context);
      return cache;
    };
    try {
      if (known) return await listed(known);
    } catch (error) {
      // A 404 means that the CRD is gone, or that it serves other versions now.
      if (!hasCode(error, 404)) throw error;
    }
    return listed(await servedCollection(this.#api, plan.target, context));
  }

  #catchUp(snapshot: Snapshot, signal: AbortSignal): Promise<Findable> {
    signal.throwIfAborted();
    this.#nextReading ??= sleep(GATHER_MS).then(() => {
      this.#nextReading = undefined;
      return withChanges(this.#api, snapshot);
    });
    return Promise.race([this.#nextReading, once(signal, "abort").then(() => Promise.reject(signal.reason))]);
  }
}
