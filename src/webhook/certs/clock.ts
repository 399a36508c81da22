import type { Logger } from "pino";
import { CLOCK_TOLERANCE_MS } from "./rotation.js";

/** The `Date` header drops the fraction of its second, and an answer takes a moment to arrive. */
const HEADER_LAG_MS = 2000;

/**
 * The time by which certificates are issued and judged.
 * It follows the API server's clock, because the API server verifies them and all replicas share it.
 */
export class ClusterClock {
  readonly #log: Logger;
  #loggedSkewMs = 0;

  constructor(log: Logger) {
    this.#log = log;
  }

  /**
   * `serverTime` is the `Date` header of an answer that has just come.
   * If the local clock agrees with it, the local one is used, being more precise.
   */
  now(serverTime: number): number {
    const own = Date.now();
    if (Number.isNaN(serverTime)) return own;
    const skewMs = own - serverTime;
    if (Math.abs(skewMs - this.#loggedSkewMs) > CLOCK_TOLERANCE_MS) {
      this.#loggedSkewMs = skewMs;
      const fields = { skewSeconds: Math.round(skewMs / 1000) };
      if (Math.abs(skewMs) > HEADER_LAG_MS)
        this.#log.warn(fields, "this clock differs from the API server's, which is used instead");
    }
    return skewMs >= 0 && skewMs < HEADER_LAG_MS ? own : serverTime;
  }
}
