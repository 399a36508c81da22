import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import { type Need, resourceName } from "../../engine/lookups/need.js";
import { sourcesOf } from "../../engine/lookups/source.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { Cache, type CacheOptions } from "./cache.js";
import { ClaimKeeper } from "./claim-keeper.js";
import { claimAll } from "./claiming.js";
import { type Fetch, Inquiry } from "./inquiry.js";
import { Leases, writeId } from "./leases.js";
import type { Session } from "./session.js";

/** For all the calls of one review. It leaves room within the 5 s that the registration allows by default. */
const CALL_SECONDS = 3;

export interface LiveOptions {
  readonly api: ApiClient;
  readonly needs: readonly Need[];
  /** Where claims are kept. */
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

/** All that a server knows of the cluster. */
export class LiveCluster {
  /** By the id of their source. */
  readonly caches: ReadonlyMap<string, Cache>;
  /** The reads that reviews have made beside the caches. */
  readonly reads = { answered: 0, failed: 0 };
  readonly #leases: Leases;
  readonly #keeper: ClaimKeeper | undefined;

  constructor({ api, needs, namespace, log }: LiveOptions) {
    this.#leases = new Leases(api, namespace);
    const keeper = needs.some(({ isClaimed }) => isClaimed) ? new ClaimKeeper(this.#leases, log) : undefined;
    const options: CacheOptions = {
      api,
      log,
      onWrite: (...write) => keeper?.onWrite(...write),
      onList: () => keeper?.sweepSoon(),
    };
    this.caches = new Map(sourcesOf(needs).map((source) => [source.selected.id, new Cache(source, options)]));
    this.#keeper = keeper;
  }

  /** Gives a function that stops it. */
  start(): () => void {
    const running = new AbortController();
    setMaxListeners(0, running.signal);
    for (const cache of this.caches.values()) void cache.run(running.signal);
    void this.#keeper?.run([...this.caches.values()], running.signal);
    return () => running.abort();
  }

  whyUnready(): string | undefined {
    const empty = [...this.caches.values()].find(({ isFilled }) => !isFilled);
    if (empty) return empty.trouble.text ?? `listing ${resourceName(empty.source.selected.kind)}`;
    return this.#keeper?.hasListed === false ? (this.#keeper.trouble.text ?? "listing claims") : undefined;
  }

  openSession(): Session {
    const [{ caches }, leases, deadline] = [this, this.#leases, new Deadline()];
    const fetch: Fetch = (reading) =>
      this.#counted((caches.get(reading.from.id) as Cache).fetch(reading, deadline.signal));
    const inquiry = new Inquiry(caches, fetch);
    return {
      knows: () => true,
      find: (reading) => inquiry.find(reading),
      isConfirmed: (reading) => inquiry.isConfirmed(reading),
      confirm: (...doubts) => inquiry.confirm(...doubts),
      claim(order) {
        const { uid, replacedVersion, isDryRun } = order;
        return claimAll(order, {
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
