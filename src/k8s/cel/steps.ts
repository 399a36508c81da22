// A rule over long lists could run for hours, so its work is counted.
import { CannotRun } from "./values.js";

/** The API server's own limit on the cost of one rule. */
const MAX_STEPS = 1_000_000;

let left = MAX_STEPS;

export function resetSteps(): void {
  left = MAX_STEPS;
}

export function step(): void {
  if (--left < 0) throw new CannotRun("it takes too many steps");
}
