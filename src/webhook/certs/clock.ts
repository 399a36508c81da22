import type { Logger } from "pino";
import { CLOCK_TOLERANCE_MS } from "./rotation.js";

/** The `Date` header drops the fraction of its second, and an answer takes a moment to arrive. */
const HEADER_LAG_MS = 2000;

/** The time by which certificates are issued and judged. It is the API server's, which verifies them and which all replicas share. */
export class ClusterClock {
  readonly #log: Logger;
  #loggedSkewMs = 0;

  constructor(log: Logger) {
    this.#log = log;
  }

  /** `told` is the `Date` of an answer that has just come. Where the replica's own clock agrees, that is the finer one. */
  now(told: number): number {
    const own = Date.now();
    if (Number.isNaN(told)) return own;
    const skewMs = own - told;
    if (Math.abs(skewMs - this.#loggedSkewMs) > CLOCK_TOLERANCE_MS) {
      this.#loggedSkewMs = skewMs;
      const fields = { skewSeconds: Math.round(skewMs / 1000) };
      if (Math.abs(skewMs) > HEADER_LAG_MS)
        this.#log.warn(fields, "this clock differs from the API server's, which is used instead");
    }
    return skewMs >= 0 && skewMs < HEADER_LAG_MS ? own : told;
  }
}
