import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { messageOf } from "../../base/text/printing.js";
import type { Entry, Source } from "../../engine/lookups/source.js";
import { type Cache, MAX_AGE_SECONDS } from "./cache.js";
import { IN_FLIGHT_SECONDS } from "./claiming.js";
import { type Lease, type Leases, leaseName, writeId } from "./leases.js";
import { MAX_CLAIMS } from "./session.js";
import { Trouble } from "./trouble.js";

/** By then the write is stored or has failed, and every cache that is still believed has seen it. */
const KEEP_SECONDS = IN_FLIGHT_SECONDS + MAX_AGE_SECONDS;
const SWEEP_MS = 15_000;
const RETRY_MS = 2000;

/** Marks the claims whose writes were stored, and deletes old ones. Every replica does it for all, so any may die. */
export class ClaimKeeper {
  hasListed = false;
  readonly trouble: Trouble;
  readonly #leases: Leases;
  #wake = new AbortController();

  constructor(leases: Leases, log: Logger) {
    this.#leases = leases;
    this.trouble = new Trouble(log);
  }

  /** Once a write is known to be over, its value is free as soon as the object lets go of it. */
  onWrite(source: Source, { keys, uid }: Entry, before: Entry | undefined): void {
    const earlier = before?.uid === uid ? before : undefined;
    const held = new Set(earlier?.keys);
    const gained = keys.flatMap((key) => (held.has(key) ? [] : (source.claimOf(key) ?? [])));
    // A write with more was never claimed.
    for (const claim of gained.slice(0, MAX_CLAIMS)) {
      this.#leases
        .markStored(leaseName(claim), writeId(uid, earlier?.resourceVersion))
        .catch((error: unknown) => this.trouble.report(messageOf(error)));
    }
  }

  sweepSoon(): void {
    this.#wake.abort();
  }

  async run(caches: readonly Cache[], signal: AbortSignal): Promise<void> {
    signal.addEventListener("abort", () => this.sweepSoon());
    while (!signal.aborted) {
      this.#wake = new AbortController();
      try {
        const all = await this.#leases.list();
        this.hasListed = true;
        for (const lease of all) await this.#tidy(lease, caches);
        this.trouble.clear();
      } catch (error) {
        this.trouble.report(messageOf(error));
      }
      await sleep(this.hasListed ? SWEEP_MS : RETRY_MS, undefined, { signal: this.#wake.signal }).catch(
        () => {},
      );
    }
  }

  async #tidy(lease: Lease, caches: readonly Cache[]): Promise<void> {
    const { name, holder, write, isStored, ageSeconds } = lease;
    if (ageSeconds > KEEP_SECONDS) return this.#leases.delete(lease);
    // For a create that happened while no replica was watching.
    const exists = ({ store }: Cache): boolean => writeId(store.get(holder)?.uid ?? "none") === write;
    if (!isStored && caches.some(exists)) await this.#leases.markStored(name, write);
  }
}
