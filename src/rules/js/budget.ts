export const DEFAULT_BUDGET_MS = 1000;
/** Ten times what an answer lists, so that the count of the rest is exact for any ordinary object. */
const MAX_FINDINGS = 1000;
/** An ordinary object takes fewer steps than this, and so never looks at the clock. */
const FREE_STEPS = 1024;
const STEPS_BETWEEN_LOOKS = 32;
/** A rule that fails the screen runs again by itself, so on a large object the screen soon costs more than it saves. */
const SCREEN_MS = 10;
/** A rule that has run for this long is asked whether it can deny at all. */
const SLOW_MS = 10;
/** The extra time for comparing the fields of rules that failed, as a fraction of the budget. */
const COMPARE_SHARE = 0.25;

export class OutOfTime extends Error {
  constructor(ms: number) {
    super(`the review ran out of its ${ms / 1000} s`);
  }
}

/** What time is spent on: a rule that can deny, one that only warns, the screen, or comparing the fields of a rule that failed. */
export type Purpose = "deny" | "warn" | "screen" | "compare";

/** What a budget needs to know of the rule that it is spent on. */
export interface RunningRule {
  /** False if the update leaves the rule's fields alone, so that it can only warn. Finding that out takes time too. */
  mayDeny(): boolean;
}

/**
 * How much one review may take: so much time, and so many findings of each rule.
 * Only the time between `begin` and `end` counts, so waiting for an API server does not.
 */
export class Budget {
  readonly ms: number;
  readonly maxFindings: number;
  /** Whether the work that was begun last ran out of time. */
  isSpent = false;
  protected purpose: Purpose = "deny";
  readonly #usedMs: Record<Purpose, number> = { deny: 0, warn: 0, screen: 0, compare: 0 };
  #steps = FREE_STEPS;
  #hasLooked = false;
  #since: number | undefined;
  /** The running rule, until it has been asked whether it may deny. */
  #unasked: RunningRule | undefined;

  constructor(ms: number, maxFindings: number = MAX_FINDINGS) {
    this.ms = ms;
    this.maxFindings = maxFindings;
  }

  /** For `check`, `audit` and `judge`, which report everything. */
  static unlimited(): Budget {
    return new Budget(Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY);
  }

  get isLimited(): boolean {
    return Number.isFinite(this.ms);
  }

  begin(purpose: Purpose, rule?: RunningRule): void {
    this.purpose = purpose;
    this.#unasked = purpose === "deny" ? rule : undefined;
    this.isSpent = false;
    // A rule that takes only a few steps gives its verdict even when the time is up.
    this.#steps = Math.max(this.#steps, STEPS_BETWEEN_LOOKS);
    if (this.#hasLooked) this.#since = performance.now();
  }

  /** Runs a rule. `userCode` is set if it calls a user's function, which takes no steps: only a server's budget can limit that. */
  run(work: () => void, _userCode: symbol | undefined): void {
    work();
  }

  end(): void {
    if (this.#since === undefined) return;
    const elapsed = this.#elapsedMs(this.#since);
    this.#usedMs[this.purpose] += elapsed;
    this.#since = undefined;
  }

  /** Every loop over an object's items takes one step for each item. */
  step(): void {
    if (--this.#steps < 0) this.lookAtClock();
  }

  /** Throws if the time is up. The clock starts at the first look. */
  lookAtClock(): void {
    this.#hasLooked = true;
    this.#since ??= performance.now();
    this.#steps = STEPS_BETWEEN_LOOKS;
    this.isSpent = this.#elapsedMs(this.#since) >= this.#leftMs();
    if (this.isSpent) throw new OutOfTime(this.ms);
  }

  /** For work that cannot look at the clock by itself. Gives the time that is left for it. */
  protected startClock(): number {
    this.#hasLooked = true;
    this.#since ??= performance.now();
    this.#ask();
    return this.#leftMs();
  }

  #ask(): void {
    const rule = this.#unasked;
    this.#unasked = undefined;
    if (rule?.mayDeny() === false) this.purpose = "warn";
  }

  /** The time of a slow rule that turns out to be unable to deny counts as that of a warning. */
  #elapsedMs(since: number): number {
    const elapsed = performance.now() - since;
    if (elapsed > SLOW_MS) this.#ask();
    return elapsed;
  }

  /** Warnings get what the rules that deny have left, but take nothing from them: a slow warning must not cause a denial. */
  #leftMs(): number {
    const [{ ms, purpose }, used] = [this, this.#usedMs];
    if (purpose === "deny") return ms - used.deny;
    if (purpose === "warn") return ms - used.deny - used.warn;
    return purpose === "screen" ? Math.min(ms, SCREEN_MS) - used.screen : ms * COMPARE_SHARE - used.compare;
  }
}
