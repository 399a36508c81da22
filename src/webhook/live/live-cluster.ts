import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import { type BoundLookup, resourceName } from "../../engine/lookups/bound-lookup.js";
import { planCaches } from "../../engine/lookups/cache-plan.js";
import { type CacheOptions, WatchedCache } from "../../engine/lookups/watched-cache.js";
import type { ApiClient, CallContext } from "../../k8s/cluster/api-client.js";
import { ClaimKeeper } from "./claim-keeper.js";
import { claimAll } from "./claiming.js";
import type { ReviewCluster } from "./cluster-judge.js";
import { Confirmations, type Fetch } from "./confirmations.js";
import { Deadline } from "./deadline.js";
import { Fetcher } from "./fetcher.js";
import { Leases, writeId } from "./leases.js";

/** A new replica waits this long for a call that fails, as it does while a new right has not reached every API server. */
const PATIENCE_MS = 10_000;

export interface LiveOptions {
  readonly api: ApiClient;
  readonly lookups: readonly BoundLookup[];
  /** The namespace in which claims are kept. */
  readonly namespace: string;
  readonly log: Logger;
}

/** A server's watched caches and its claims. */
export class LiveCluster {
  /** By the id of their target. */
  readonly caches: ReadonlyMap<string, WatchedCache>;
  /** How many calls reviews have made to the API server, to confirm or to contest a claim. */
  readonly reads = { answered: 0, failed: 0 };
  readonly #options: LiveOptions;
  readonly #fetchers: ReadonlyMap<string, Fetcher>;
  readonly #keeper: ClaimKeeper | undefined;
  readonly #createdAt = performance.now();

  constructor(options: LiveOptions) {
    const { api, lookups, namespace, log } = options;
    const keeper = lookups.some(({ isClaimed }) => isClaimed)
      ? new ClaimKeeper(api, namespace, log)
      : undefined;
    const ofCaches: CacheOptions = {
      api,
      log,
      onWrite: (...write) => keeper?.onWrite(...write),
      onList: () => keeper?.sweepSoon(),
    };
    this.caches = new Map(
      planCaches(lookups).map((plan) => [plan.target.id, new WatchedCache(plan, ofCaches)]),
    );
    this.#options = options;
    this.#fetchers = new Map([...this.caches].map(([id, cache]) => [id, new Fetcher(api, cache)]));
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

  /** What keeps failing does not keep a replica unready, since the next restart would then lock out every kind. */
  whyUnready(): string | undefined {
    const starting = [...this.caches.values()].flatMap(({ hasStarted, fault, plan }) =>
      hasStarted ? [] : { fault, what: resourceName(plan.target.kind) },
    );
    if (this.#keeper?.hasListed === false) starting.push({ fault: this.#keeper.fault, what: "claims" });
    const isPatient = performance.now() - this.#createdAt < PATIENCE_MS;
    const awaited = starting.find(({ fault }) => isPatient || fault.text === undefined);
    return awaited && (awaited.fault.text ?? `listing ${awaited.what}`);
  }

  /** Why the rules that make this lookup fail, if they do. */
  whyFailing({ targets, isClaimed }: BoundLookup): string | undefined {
    const stale = targets
      .map(({ id }) => this.caches.get(id) as WatchedCache)
      .filter((one) => !one.isCurrent);
    return [...stale, isClaimed ? this.#keeper : undefined].find((one) => one?.fault.text)?.fault.text;
  }

  /** The calls that the review makes take their turns as those of `tenant`. */
  openReview(tenant: string): ReviewCluster {
    const [{ caches }, { api, namespace }, deadline] = [this, this.#options, new Deadline()];
    const contextOf = (rank: number): Required<CallContext> => ({
      signal: deadline.signal,
      caller: { tenant, rank },
    });
    const fetchAt =
      (rank: number): Fetch =>
      (query) =>
        this.#counted((this.#fetchers.get(query.target.id) as Fetcher).fetch(query, contextOf(rank)));
    const confirmations = new Confirmations(caches, fetchAt(0));
    return {
      canAnswer: () => true,
      find: (query) => confirmations.find(query),
      isConfirmed: (query) => confirmations.isConfirmed(query),
      confirm: (...queries) => confirmations.confirm(...queries),
      claim(request) {
        // A write with few values goes before one with many.
        const { uid, replacedVersion, isDryRun, claims } = request;
        return claimAll(request, {
          leases: new Leases(api, namespace, contextOf(claims.length)),
          caches,
          fetch: fetchAt(claims.length),
          write: writeId(uid, replacedVersion),
          isDryRun,
        });
      },
      end: () => deadline.end(),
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
