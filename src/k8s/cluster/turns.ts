import { FairQueue } from "../../base/fair-queue.js";

/** For whom a call is made. */
export interface Caller {
  /** Tenants share the connections equally. */
  readonly tenant: string;
  /** Of one tenant's calls, those of the lowest rank go first. */
  readonly rank: number;
}

/** Limits how many calls run at once. The others wait for their turn. */
export class Turns {
  readonly #waiting = new FairQueue<() => boolean>();
  #free: number;

  constructor(limit: number) {
    this.#free = limit;
  }

  /** Resolves when the call may start, and rejects if `signal` is aborted first. Call `release` after the call. */
  async take({ tenant, rank }: Caller, signal: AbortSignal | undefined): Promise<void> {
    if (this.#free > 0) return void this.#free--;
    signal?.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      const giveUp = (): void => reject(signal?.reason);
      const start = (): boolean => {
        if (signal?.aborted) return false;
        signal?.removeEventListener("abort", giveUp);
        this.#waiting.charge(tenant, 1);
        resolve();
        return true;
      };
      signal?.addEventListener("abort", giveUp);
      this.#waiting.add(start, tenant, rank);
    });
  }

  release(): void {
    for (let start = this.#waiting.take(); start !== undefined; start = this.#waiting.take())
      if (start()) return;
    this.#free++;
  }
}
