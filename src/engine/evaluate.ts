import { memoized } from "../base/memoized.js";
import type { Path } from "../k8s/field/path.js";
import type { Check } from "../rules/checks/check.js";
import { FIELD_TYPE } from "../rules/checks/rule.js";
import { type Budget, OutOfTime, type Purpose } from "../rules/js/budget.js";
import type { Frame } from "../rules/js/frame.js";
import { cannotDeny, isUntouched, unchangedTest } from "../rules/ratchet/ratchet.js";
import { OBJECT_SLOT, PARAMS_SLOT } from "../rules/tree/fields.js";
import { type Finding, failureOf } from "./finding.js";
import { type Judging, judgingsOf } from "./judging.js";
import type { Coverage } from "./overrides/coverage.js";
import type { EnforcedRule } from "./registry/enforced.js";
import { strictnessOf, strongest } from "./registry/modes.js";
import { screenOf } from "./screen.js";
import { findingOf, isHarmless, pathOf, ruleTask, type Task, typeTasks, unrunFinding } from "./tasks.js";
import type { OnViolation } from "./violations.js";
import type { Write } from "./write.js";

/** Thrown to end a task that has found as much as the budget allows. */
const ENOUGH: unique symbol = Symbol("enough");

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
function mayDeny({ frame, mode, checks }: Task): boolean {
  return mode === "deny" && !checks.every((check) => cannotDeny(check, frame));
}

const screenOfOne = memoized((rule: EnforcedRule) => screenOf([rule]));

/** For a rule that passes with its defaults. */
function passesWithParams(rule: EnforcedRule, ofParams: Coverage, defaults: Frame): boolean {
  if (rule.params.length === 0 || !ofParams.names(rule)) return true;
  return ofParams
    .runsOf(rule)
    .every(({ frame }) => frame === defaults || screenOfOne(rule).suspectsIn(frame).length === 0);
}

class Evaluation {
  /** Whether nothing was left out for the budget's sake. */
  isComplete = true;
  readonly #budget: Budget;
  readonly #onFinding: (finding: Finding) => void;
  #reported = 0;
  #hasDenied = false;
  #hasRunOut = false;
  /** By path, the wrong types that were reported, and whether each denied. */
  #mistyped: Map<string, boolean> | undefined;

  constructor(budget: Budget, onFinding: (finding: Finding) => void) {
    this.#budget = budget;
    this.#onFinding = onFinding;
  }

  run(judgings: readonly Judging[]): void {
    this.#testTypes(judgings);
    for (const judging of judgings) {
      const [{ coverage, frame }, screen] = [judging, screenOf(judging.route.rules)];
      // If the screen throws or takes too long, each rule runs by itself, which shows the one that is at fault.
      const suspects = this.#attempt("screen", () => screen.suspectsIn(frame)) ?? screen.rules;
      const { ofParams } = coverage;
      for (const rule of ofParams ? screen.rules : suspects) {
        const isSuspect = !ofParams || suspects.includes(rule);
        if (isSuspect || !this.#attempt("screen", () => passesWithParams(rule, ofParams, frame)))
          this.#judge(judging, rule, isSuspect);
      }
    }
  }

  #testTypes(judgings: readonly Judging[]): void {
    const tasks: Task[] = [];
    for (const judging of judgings) {
      const { enforced, route, frame } = judging;
      // A stored object's wrong types must not keep it from being deleted.
      if (route.payload === "stored" || enforced.isWellTyped(frame.values[OBJECT_SLOT])) continue;
      tasks.push(...this.#plan(judging, FIELD_TYPE, enforced.rules, () => typeTasks(judging)));
    }
    // A wrong type that several validators read is reported once, and then in the stricter mode.
    if (tasks.length > 1) this.#mistyped = new Map();
    for (const task of tasks.sort((a, b) => strictnessOf(b.mode) - strictnessOf(a.mode))) this.#perform(task);
  }

  /** `isSuspect` says that the rule may find something with its default parameters. */
  #judge(judging: Judging, rule: EnforcedRule, isSuspect: boolean): void {
    const tasks = (): Task[] => judging.coverage.runsOf(rule).map((run) => ruleTask(judging, rule, run));
    for (const task of this.#plan(judging, rule.id, [rule], tasks)) {
      const hasOwnParams = task.frame.values[PARAMS_SLOT] !== judging.frame.values[PARAMS_SLOT];
      const hasFound = (isSuspect || hasOwnParams) && this.#perform(task);
      // What only the defaults would have refused shows that the override changed the verdict.
      if (isSuspect && hasOwnParams && !hasFound && isHarmless(task, this.#budget))
        this.#perform(ruleTask(judging, rule, { ...task, mode: "off", frame: judging.frame }));
    }
  }

  /** Settling the overrides takes time too, and may need the API server. If it fails, the rule fails. */
  #plan(judging: Judging, id: string, rules: readonly EnforcedRule[], tasks: () => Task[]): Task[] {
    if (judging.coverage.isEmpty) return tasks();
    let thrown: unknown;
    try {
      this.#budget.begin("deny");
      return tasks();
    } catch (error) {
      thrown = error;
    } finally {
      this.#budget.end();
    }
    const [mode, checks] = [
      strongest(rules.map(({ ceiling }) => ceiling)),
      rules.flatMap(({ rule }) => rule.checks),
    ];
    this.#fail({ judging, id, mode, checks, frame: judging.frame, overrides: [] }, thrown);
    return [];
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

  /** Gives whether it found anything. */
  #perform(task: Task): boolean {
    const before = this.#reported;
    if (task.mode === "off") this.#trySkipped(task);
    else
      this.#run(task, task.mode === "deny" ? "deny" : "warn", this.#budget.maxFindings, (thrown) =>
        this.#fail(task, thrown),
      );
    return this.#reported > before;
  }

  /** A rule that is skipped runs only to tell whether its override made a difference. A server spends little on that. */
  #trySkipped(task: Task): void {
    if (task.overrides.length === 0) return;
    const [{ isLimited, maxFindings }, { isComplete }] = [this.#budget, this];
    const reportUnrun = (): void => this.#report(unrunFinding(task));
    if (!isHarmless(task, this.#budget)) reportUnrun();
    else this.#run(task, isLimited ? "screen" : "warn", isLimited ? 1 : maxFindings, reportUnrun);
    this.isComplete = isComplete;
  }

  #run(task: Task, purpose: Purpose, limit: number, onFailure: (thrown: unknown) => void): void {
    let failure: { readonly thrown: unknown } | undefined;
    try {
      this.#budget.begin(purpose, { mayDeny: () => mayDeny(task) });
      this.#budget.run(() => task.find(this.#reporter(task, limit)), task.rule?.userCode);
    } catch (thrown) {
      if (thrown === ENOUGH) this.isComplete = false;
      else failure = { thrown };
    } finally {
      // This may throw and end the whole evaluation, as it does when a short try of a server is too slow.
      this.#budget.end();
    }
    if (failure) onFailure(failure.thrown);
  }

  #reporter(task: Task, limit: number): OnViolation {
    let [forgiven, others] = [0, 0];
    return (found, wasStored) => {
      const finding = findingOf(task, found, wasStored);
      if (finding === undefined || (!task.rule && this.#isRepeated(finding.error.path, finding.denies)))
        return;
      this.#report(finding);
      const isForgiven = finding.outcome === "forgiven";
      // Stop at the limit, unless these were forgiven and a later one could still deny.
      if ((isForgiven ? ++forgiven : ++others) === limit && !(isForgiven && mayDeny(task))) throw ENOUGH;
    };
  }

  #isRepeated(path: Path, denies: boolean): boolean {
    const hasDenied = this.#mistyped?.get(path.id);
    if (hasDenied === true || hasDenied === denies) return true;
    this.#mistyped?.set(path.id, denies);
    return false;
  }

  #report(finding: Finding): void {
    this.#reported++;
    this.#hasDenied ||= finding.denies;
    this.#onFinding(finding);
  }

  #fail(task: Omit<Task, "find">, thrown: unknown): void {
    const { judging, id, mode, checks, frame, overrides } = task;
    const isLate = thrown instanceof OutOfTime;
    if (isLate) this.isComplete = false;
    const denies =
      judging.enforced.failurePolicy === "Fail" &&
      mode === "deny" &&
      // Beside a real violation, running out of time would only turn a clear answer into an internal error.
      !(isLate && this.#hasDenied) &&
      // A stored object that breaks a rule's code must still be able to lose its finalizer.
      !this.#attempt("compare", () => isLeftAlone(checks, frame));
    // Once the time is up every large rule fails, and saying so once is enough.
    if (isLate && this.#hasRunOut && !denies) return;
    this.#hasRunOut ||= isLate;
    const finding = failureOf(id, pathOf(task), thrown, denies);
    this.#report({
      ...finding,
      error: judging.inObject(finding.error),
      isSilent: mode === "audit",
      overrides,
    });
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
