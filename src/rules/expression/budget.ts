export const DEFAULT_BUDGET_MS = 1000;

/** An ordinary object takes fewer steps than this, and so never looks at the clock. */
const FREE_STEPS = 1024;
const STEPS_BETWEEN_LOOKS = 32;

export class OutOfTime extends Error {
  constructor(ms: number) {
    super(`the review ran out of its ${ms / 1000} s`);
  }
}

/** The time that the rules have for one review. Every loop over an object's items takes a step an item. */
export class Budget {
  readonly ms: number;
  isSpent = false;
  #steps: number;
  #usedMs = 0;
  #since: number | undefined;

  constructor(ms: number, freeSteps: number = FREE_STEPS) {
    this.ms = ms;
    this.#steps = freeSteps;
  }

  step(): void {
    if (--this.#steps < 0) this.check();
  }

  /** Throws if the time is up. It runs from the first look at the clock. */
  check(): void {
    const now = performance.now();
    this.#since ??= now;
    this.#steps = STEPS_BETWEEN_LOOKS;
    this.isSpent = this.#usedMs + now - this.#since >= this.ms;
    if (this.isSpent) throw new OutOfTime(this.ms);
  }

  /** Waiting for an API server does not count. */
  pause(): void {
    if (this.#since !== undefined) this.#usedMs += performance.now() - this.#since;
    this.#since = undefined;
  }
}

export const NO_LIMIT: Budget = new Budget(Number.POSITIVE_INFINITY);
