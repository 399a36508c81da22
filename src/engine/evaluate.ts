// The one evaluation, behind the server, `admissionHandler`, `judge`, `check` and `audit`. They differ only in their budgets.
import { Path } from "../k8s/field/path.js";
import { type Check, fieldsOf } from "../rules/checks/check.js";
import { FIELD_TYPE } from "../rules/checks/rule.js";
import { type Budget, OutOfTime, type Purpose } from "../rules/js/budget.js";
import type { Frame } from "../rules/js/frame.js";
import { placeOf } from "../rules/passes/place.js";
import { cannotDeny, isUntouched, unchangedTest } from "../rules/ratchet/ratchet.js";
import { OBJECT_SLOT } from "../rules/tree/fields.js";
import { findTypeViolations } from "./field-type.js";
import { type Finding, failureOf } from "./finding.js";
import { type Judging, judgingsOf } from "./judging.js";
import type { EnforcedRule } from "./registry/enforced.js";
import { screenOf } from "./screen.js";
import { findViolations, type OnViolation } from "./violations.js";
import type { Write } from "./write.js";

/** One rule to run on a write. Without `rule`, it is the test of the types that a validator's rules read. */
interface Task {
  readonly judging: Judging;
  readonly id: string;
  readonly mode: "deny" | "warn";
  readonly checks: readonly Check[];
  readonly rule?: EnforcedRule;
}

/** Thrown to end a task that has found as much as the budget allows. */
const ENOUGH: unique symbol = Symbol("enough");

function typeTasks(judgings: readonly Judging[]): Task[] {
  const tasks: Task[] = [];
  for (const judging of judgings) {
    const { typeMode: mode, typedChecks: checks, isWellTyped } = judging.enforced;
    // A stored object's wrong types must not keep it from being deleted.
    if (
      mode !== "off" &&
      judging.route.payload !== "stored" &&
      !isWellTyped(judging.frame.values[OBJECT_SLOT])
    )
      tasks.push({ judging, id: FIELD_TYPE, mode, checks });
  }
  // A wrong type that several validators read is reported once, and then in the stricter mode.
  return tasks.sort((a, b) => Number(b.mode === "deny") - Number(a.mode === "deny"));
}

/** Whether an update leaves alone all that the checks read, or changes it only in ways that they cannot see. */
function isLeftAlone(checks: readonly Check[], frame: Frame): boolean {
  return (
    frame.forgives &&
    checks.every(
      (check) =>
        check.ifUnchanged !== "reported" && (isUntouched(check, frame) || unchangedTest(check, 0)(frame)),
    )
  );
}

/** False for a rule that only warns, and for one whose fields the update leaves alone. */
function mayDeny({ judging, mode, checks }: Task): boolean {
  return mode === "deny" && !checks.every((check) => cannotDeny(check, judging.frame));
}

class Evaluation {
  /** Whether nothing was left out for the budget's sake. */
  isComplete = true;
  readonly #budget: Budget;
  readonly #onFinding: (finding: Finding) => void;
  #hasDenied = false;
  #hasRunOut = false;
  /** By path, the wrong types that were reported, and whether each denied. */
  #mistyped: Map<string, boolean> | undefined;

  constructor(budget: Budget, onFinding: (finding: Finding) => void) {
    this.#budget = budget;
    this.#onFinding = onFinding;
  }

  run(judgings: readonly Judging[]): void {
    const ofTypes = typeTasks(judgings);
    if (ofTypes.length > 1) this.#mistyped = new Map();
    for (const task of ofTypes) this.#perform(task);
    for (const judging of judgings) {
      const screen = screenOf(judging.route.rules);
      // If the screen throws or takes too long, each rule runs by itself, which shows the one that is at fault.
      const suspects = this.#attempt("screen", () => screen.suspectsIn(judging.frame)) ?? screen.rules;
      for (const rule of suspects)
        this.#perform({ judging, id: rule.id, mode: rule.mode, checks: rule.rule.checks, rule });
    }
  }

  /** Gives `undefined` if the work throws. */
  #attempt<T>(purpose: Purpose, work: () => T): T | undefined {
    try {
      this.#budget.begin(purpose);
      return work();
    } catch {
      return undefined;
    } finally {
      this.#budget.end();
    }
  }

  #perform(task: Task): void {
    const [{ judging, mode, rule }, onViolation] = [task, this.#reporter(task)];
    let failure: { readonly thrown: unknown } | undefined;
    try {
      this.#budget.begin(mode, { mayDeny: () => mayDeny(task) });
      if (rule === undefined) findTypeViolations(judging.enforced.types, judging.frame, onViolation);
      else this.#budget.run(() => findViolations(rule, judging.frame, onViolation), rule.userCode);
    } catch (thrown) {
      if (thrown === ENOUGH) this.isComplete = false;
      else failure = { thrown };
    } finally {
      // This may throw and end the whole evaluation, as it does when a short try of a server is too slow.
      this.#budget.end();
    }
    if (failure) this.#fail(task, failure.thrown);
  }

  #reporter(task: Task): OnViolation {
    const { judging, id, mode, rule } = task;
    const unforgiven = mode === "deny" ? "denied" : "warned";
    const counts = { denied: 0, warned: 0, forgiven: 0 };
    return (found, isForgiven) => {
      const outcome = isForgiven ? "forgiven" : unforgiven;
      const [error, denies] = [judging.inObject(found), outcome === "denied"];
      if (rule === undefined && this.#isRepeated(error.path, denies)) return;
      const podsAreDenied = isForgiven && rule?.deniesPods?.(judging.frame);
      this.#report({
        rule: id,
        error,
        outcome,
        denies,
        podsAreDenied,
        queries: judging.lookups?.decisiveQueries(),
      });
      // Stop at the limit, unless these were forgiven and a later one could still deny.
      if (++counts[outcome] === this.#budget.maxFindings && !(isForgiven && mayDeny(task))) throw ENOUGH;
    };
  }

  #isRepeated(path: Path, denies: boolean): boolean {
    const hasDenied = this.#mistyped?.get(path.id);
    if (hasDenied === true || hasDenied === denies) return true;
    this.#mistyped?.set(path.id, denies);
    return false;
  }

  #report(finding: Finding): void {
    this.#hasDenied ||= finding.denies;
    this.#onFinding(finding);
  }

  #fail({ judging, id, mode, checks }: Task, thrown: unknown): void {
    const isLate = thrown instanceof OutOfTime;
    if (isLate) this.isComplete = false;
    const denies =
      judging.enforced.failurePolicy === "Fail" &&
      mode === "deny" &&
      // Beside a real violation, running out of time would only turn a clear answer into an internal error.
      !(isLate && this.#hasDenied) &&
      // A stored object that breaks a rule's code must still be able to lose its finalizer.
      !this.#attempt("compare", () => isLeftAlone(checks, judging.frame));
    // Once the time is up every large rule fails, and saying so once is enough.
    if (isLate && this.#hasRunOut && !denies) return;
    this.#hasRunOut ||= isLate;
    const [field] = fieldsOf(checks);
    const finding = failureOf(id, field ? placeOf(field).path : Path.root, thrown, denies);
    this.#report({ ...finding, error: judging.inObject(finding.error) });
  }
}

/**
 * Judges a write. It is synchronous, and changes nothing. Findings come by rule and then by item, and are not kept.
 * Gives false if the budget made it leave some out.
 */
export function evaluate(write: Write, budget: Budget, onFinding: (finding: Finding) => void): boolean {
  const evaluation = new Evaluation(budget, onFinding);
  evaluation.run(judgingsOf(write, budget));
  return evaluation.isComplete;
}
