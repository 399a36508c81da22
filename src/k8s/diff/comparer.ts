import type { Minor } from "../versions.js";
import type { Difference } from "./difference.js";
import type { Pair } from "./pair.js";

/** A keyword whose value differs. `from` or `to` is `undefined` where it is not set. */
export interface Altered extends Pair {
  readonly key: string;
  readonly from: unknown;
  readonly to: unknown;
  readonly minor: Minor;
}

/** What is left out has its usual value: the keyword's change in words, and `safe`. */
export type Comparer = (altered: Altered) => Partial<Difference> | Partial<Difference>[];
