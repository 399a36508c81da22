import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { messageOf } from "../../base/text/printing.js";
import type { CachedObject, CachePlan } from "../../engine/lookups/cache-plan.js";
import { MAX_AGE_SECONDS, type WatchedCache } from "../../engine/lookups/watched-cache.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { RecurringFault } from "../../k8s/cluster/faults.js";
import { MAX_CLAIMS } from "./cluster-judge.js";
import { type Lease, Leases, leaseName, writeId } from "./leases.js";
import { IN_FLIGHT_SECONDS } from "./rivals.js";

/** After this long a claim can be deleted: its write is stored or has failed, and every cache that is current has seen it. */
const KEEP_SECONDS = IN_FLIGHT_SECONDS + MAX_AGE_SECONDS;
const SWEEP_MS = 15_000;
const RETRY_MS = 2000;
/** Upkeep goes before a tenant's writes of more values than this, so that a flood of those cannot outrun it. */
const UPKEEP_RANK = 10;

/** Marks the claims whose writes were stored, and deletes old ones. Every replica does this for all claims, so none depends on one replica. */
export class ClaimKeeper {
  hasListed = false;
  readonly fault: RecurringFault;
  readonly #leasesFor: (tenant: string) => Leases;
  #wake = new AbortController();

  constructor(api: ApiClient, namespace: string, log: Logger) {
    this.#leasesFor = (tenant) => new Leases(api, namespace, { caller: { tenant, rank: UPKEEP_RANK } });
    this.fault = new RecurringFault(log);
  }

  /** Marks the claims of a write that the watch has shown. Their values are then free as soon as the object drops them. */
  onWrite(plan: CachePlan, { keys, uid, namespace }: CachedObject, before: CachedObject | undefined): void {
    const earlier = before?.uid === uid ? before : undefined;
    const held = new Set(earlier?.keys);
    const gained = keys.flatMap((key) => (held.has(key) ? [] : (plan.claimOf(key) ?? [])));
    // A write with over 100 values is refused before it claims any.
    for (const claim of gained.slice(0, MAX_CLAIMS)) {
      this.#leasesFor(namespace)
        .markStored(leaseName(claim), writeId(uid, earlier?.resourceVersion))
        .catch((error: unknown) => this.fault.report(messageOf(error)));
    }
  }

  sweepSoon(): void {
    this.#wake.abort();
  }

  async run(caches: readonly WatchedCache[], signal: AbortSignal): Promise<void> {
    signal.addEventListener("abort", () => this.sweepSoon());
    while (!signal.aborted) {
      this.#wake = new AbortController();
      try {
        for await (const page of this.#leasesFor("").pages()) {
          this.hasListed = true;
          await Promise.all(page.map((lease) => this.#tidy(lease, caches)));
        }
        this.fault.clear();
      } catch (error) {
        this.fault.report(messageOf(error));
      }
      await sleep(this.hasListed ? SWEEP_MS : RETRY_MS, undefined, { signal: this.#wake.signal }).catch(
        () => {},
      );
    }
  }

  async #tidy(lease: Lease, caches: readonly WatchedCache[]): Promise<void> {
    const { name, holder, write, isStored, ageSeconds } = lease;
    const leases = this.#leasesFor(holder.namespace);
    if (ageSeconds > KEEP_SECONDS) return leases.delete(lease);
    // A create that was stored while no replica was watching has not been marked yet.
    const exists = ({ cache }: WatchedCache): boolean => writeId(cache.get(holder)?.uid ?? "none") === write;
    if (!isStored && caches.some(exists)) await leases.markStored(name, write);
  }
}
