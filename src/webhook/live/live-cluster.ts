import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import { type BoundLookup, resourceName } from "../../engine/lookups/bound-lookup.js";
import { planCaches } from "../../engine/lookups/cache-plan.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { ClaimKeeper } from "./claim-keeper.js";
import { claimAll } from "./claiming.js";
import type { ReviewCluster } from "./cluster-judge.js";
import { Confirmations, type Fetch } from "./confirmations.js";
import { Leases, writeId } from "./leases.js";
import { type CacheOptions, WatchedCache } from "./watched-cache.js";

/** The time for all the calls of one review. It leaves room within the 5 s that the registration allows by default. */
const CALL_SECONDS = 3;

export interface LiveOptions {
  readonly api: ApiClient;
  readonly lookups: readonly BoundLookup[];
  /** The namespace in which claims are kept. */
  readonly namespace: string;
  readonly log: Logger;
}

/** The time that a review has for its calls. It starts at the first, since most reviews make none. */
class Deadline {
  #limit: AbortController | undefined;
  #timer: NodeJS.Timeout | undefined;

  get signal(): AbortSignal {
    if (this.#limit === undefined) {
      this.#limit = new AbortController();
      setMaxListeners(0, this.#limit.signal);
      this.#timer = setTimeout(
        () => this.#limit?.abort(`no answer in ${CALL_SECONDS} s`),
        CALL_SECONDS * 1000,
      );
    }
    return this.#limit.signal;
  }

  clear(): void {
    clearTimeout(this.#timer);
  }
}

/** A server's watched caches and its claims. */
export class LiveCluster {
  /** By the id of their target. */
  readonly caches: ReadonlyMap<string, WatchedCache>;
  /** How many calls reviews have made to the API server, to confirm or to contest a claim. */
  readonly reads = { answered: 0, failed: 0 };
  readonly #leases: Leases;
  readonly #keeper: ClaimKeeper | undefined;

  constructor({ api, lookups, namespace, log }: LiveOptions) {
    this.#leases = new Leases(api, namespace);
    const keeper = lookups.some(({ isClaimed }) => isClaimed)
      ? new ClaimKeeper(this.#leases, log)
      : undefined;
    const options: CacheOptions = {
      api,
      log,
      onWrite: (...write) => keeper?.onWrite(...write),
      onList: () => keeper?.sweepSoon(),
    };
    this.caches = new Map(
      planCaches(lookups).map((plan) => [plan.target.id, new WatchedCache(plan, options)]),
    );
    this.#keeper = keeper;
  }

  /** Starts the watches, and gives a function that stops them. */
  start(): () => void {
    const running = new AbortController();
    setMaxListeners(0, running.signal);
    for (const cache of this.caches.values()) void cache.run(running.signal);
    void this.#keeper?.run([...this.caches.values()], running.signal);
    return () => running.abort();
  }

  whyUnready(): string | undefined {
    const empty = [...this.caches.values()].find(({ isFilled }) => !isFilled);
    if (empty) return empty.fault.text ?? `listing ${resourceName(empty.plan.target.kind)}`;
    return this.#keeper?.hasListed === false ? (this.#keeper.fault.text ?? "listing claims") : undefined;
  }

  openReview(): ReviewCluster {
    const [{ caches }, leases, deadline] = [this, this.#leases, new Deadline()];
    const fetch: Fetch = (query) =>
      this.#counted((caches.get(query.target.id) as WatchedCache).fetch(query, deadline.signal));
    const confirmations = new Confirmations(caches, fetch);
    return {
      canAnswer: () => true,
      find: (query) => confirmations.find(query),
      isConfirmed: (query) => confirmations.isConfirmed(query),
      confirm: (...queries) => confirmations.confirm(...queries),
      claim(request) {
        const { uid, replacedVersion, isDryRun } = request;
        return claimAll(request, {
          leases,
          caches,
          fetch,
          signal: deadline.signal,
          write: writeId(uid, replacedVersion),
          isDryRun,
        });
      },
      end: () => deadline.clear(),
    };
  }

  #counted<T>(read: Promise<T>): Promise<T> {
    read.then(
      () => this.reads.answered++,
      () => this.reads.failed++,
    );
    return read;
  }
}
