// How much a server spends on one review. `check` and `audit` have no such limits, and report everything.
import type { Budget } from "../rules/expression/budget.js";
import type { EnforcedRule } from "./registry/enforced.js";

/** Ten times what an answer lists, so that the count of the rest is exact for any ordinary object. */
export const MAX_FINDINGS = 1000;

export interface Effort {
  readonly budget: Budget;
  /** Running out of time is thrown on, so that the review can start again where there is more. */
  readonly handsOver?: boolean;
  /** The review is large or slow, so it pays to look for work that can be left out. */
  readonly isHeavy?: boolean;
  /** Called before a rule runs, and with `undefined` after it. What it throws counts as the rule's. */
  announce?(rule: EnforcedRule | undefined): void;
}
