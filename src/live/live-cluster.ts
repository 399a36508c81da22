import { setMaxListeners } from "node:events";
import type { Logger } from "pino";
import type { ClusterJudge } from "../admission/decide.js";
import type { Tally } from "../admission/tally.js";
import type { ApiClient } from "../cluster/api-client.js";
import { claimsOf } from "../engine/claims.js";
import { evaluate } from "../engine/evaluate.js";
import type { Kind } from "../engine/registry.js";
import type { Write } from "../engine/write.js";
import { textAt } from "../formats/json.js";
import { type Need, resourceName } from "../others/need.js";
import { sourcesOf } from "../others/source.js";
import { Cache, type CacheOptions } from "./cache.js";
import { ClaimKeeper } from "./claim-keeper.js";
import { claimAll } from "./claiming.js";
import { confirmedTally } from "./confirm.js";
import { type Fetch, Inquiry } from "./inquiry.js";
import { Leases, writeId } from "./leases.js";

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

/** All that a server knows of the cluster, and the steps around evaluation that ask the API server. */
export class LiveCluster implements ClusterJudge {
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

  async judge(kind: Kind, version: string, given: Write, isDryRun: boolean): Promise<Tally> {
    const [{ caches }, deadline] = [this, new Deadline()];
    const inquiry = new Inquiry(caches);
    const write = { ...given, others: inquiry };
    const fetch: Fetch = (reading) =>
      this.#counted((caches.get(reading.from.id) as Cache).fetch(reading, deadline.signal));
    try {
      const tally = await confirmedTally(
        inquiry,
        (onFinding) => evaluate(kind, version, write, onFinding),
        fetch,
      );
      const needsClaims = tally.denials.total === 0 && kind.needs.some(({ isClaimed }) => isClaimed);
      const claims = needsClaims ? claimsOf(kind, version, write) : [];
      if (claims.length === 0) return tally;
      const id = writeId(
        textAt(write.object, ["metadata", "uid"]),
        textAt(write.old, ["metadata", "resourceVersion"]),
      );
      const finding = await claimAll(claims, {
        leases: this.#leases,
        caches,
        fetch,
        signal: deadline.signal,
        write: id,
        isDryRun,
      });
      if (finding !== undefined) tally.add(finding);
      return tally;
    } finally {
      deadline.clear();
    }
  }

  #counted<T>(read: Promise<T>): Promise<T> {
    read.then(
      () => this.reads.answered++,
      () => this.reads.failed++,
    );
    return read;
  }
}
