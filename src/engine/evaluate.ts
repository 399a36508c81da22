import { Path } from "../k8s/field/path.js";
import { type Check, FIELD_TYPE } from "../rules/checks/rule.js";
import { OutOfTime } from "../rules/expression/budget.js";
import { OBJECT_SLOT } from "../rules/expression/frame.js";
import { outermostFields } from "../rules/ratchet/ratchet.js";
import { type Effort, MAX_FINDINGS } from "./effort.js";
import { findTypeViolations } from "./field-type.js";
import { type Finding, failureOf, type OnFinding } from "./finding.js";
import { Comparison } from "./left-alone.js";
import type { EnforcedRule } from "./registry/enforced.js";
import type { Mode } from "./registry/modes.js";
import type { Kind } from "./registry/registry.js";
import { type Run, runsOf } from "./run.js";
import { suspectRules } from "./screen.js";
import type { OnViolation } from "./violations.js";
import type { Write } from "./write.js";

/** One rule on one write. Without `rule`, it is the test of the types that a validator's rules read. */
interface Task {
  readonly run: Run;
  readonly id: string;
  readonly mode: Mode;
  readonly checks: readonly Check[];
  readonly rule?: EnforcedRule;
}

/** Thrown to end a task that has found all that an answer can use. */
const ENOUGH: unique symbol = Symbol("enough");

function isWellTyped({ enforced, route, frame }: Run): boolean {
  // A stored object's wrong types must not keep it from being deleted.
  return route.holds === "stored" || enforced.isWellTyped(frame.values[OBJECT_SLOT]);
}

const denyingFirst = (a: Task, b: Task): number => Number(b.mode === "deny") - Number(a.mode === "deny");

function tasksOf(runs: readonly Run[], effort: Effort | undefined): Task[] {
  const tasks: Task[] = [];
  for (const run of runs.filter((one) => one.enforced.typeMode !== "off" && !isWellTyped(one)))
    tasks.push({ run, id: FIELD_TYPE, mode: run.enforced.typeMode, checks: run.enforced.typedChecks });
  tasks.sort(denyingFirst);
  for (const run of runs) {
    // Where time that is spent is lost, each rule runs by itself, so that a slow one cannot take another's.
    const rules = effort && !effort.handsOver ? run.route.rules : suspectRules(run.route.rules, run.frame);
    for (const rule of rules)
      if (rule.mode !== "off")
        tasks.push({ run, id: rule.id, mode: rule.mode, checks: rule.rule.checks, rule });
  }
  return tasks;
}

class Evaluation {
  /** Nothing that could have been found was left out. */
  isComplete = true;
  readonly #effort: Effort | undefined;
  readonly #onFinding: OnFinding;
  #denials = 0;
  #hasRunOut = false;
  #comparisons: Map<Run, Comparison> | undefined;
  /** Two validators of a kind may read the same field, and its wrong type is reported once. */
  readonly #mistyped: Set<string> | undefined;

  constructor(effort: Effort | undefined, onFinding: OnFinding, hasSeveralRuns: boolean) {
    this.#effort = effort;
    this.#onFinding = onFinding;
    this.#mistyped = hasSeveralRuns ? new Set() : undefined;
  }

  perform(task: Task): void {
    const [effort, { run, rule, checks }] = [this.#effort, task];
    const isHeavy = effort?.isHeavy === true && this.#compare(run).readsMuch(checks);
    if ((effort && this.#denials >= MAX_FINDINGS) || (isHeavy && this.#compare(run).isUntouched(checks))) {
      this.isComplete = false;
      return;
    }
    try {
      if (isHeavy) effort.budget.check();
      effort?.announce?.(rule);
      const onViolation = this.#reporter(task);
      if (rule === undefined) findTypeViolations(run.enforced.types, run.frame, onViolation);
      else for (const search of rule.searches) search(run.frame, rule.isAdvice, onViolation);
    } catch (thrown) {
      this.#fail(task, thrown);
    } finally {
      effort?.announce?.(undefined);
    }
  }

  #compare(run: Run): Comparison {
    this.#comparisons ??= new Map();
    if (!this.#comparisons.has(run)) this.#comparisons.set(run, new Comparison(run.frame));
    return this.#comparisons.get(run) as Comparison;
  }

  #reporter({ run, id, mode, rule }: Task): OnViolation {
    let count = 0;
    return (found, isForgiven) => {
      const error = run.inObject(found);
      const seen = rule === undefined ? this.#mistyped : undefined;
      if (seen && seen.size === seen.add(`${error.path}`).size) return;
      const outcome = isForgiven ? "forgiven" : mode === "deny" ? "denied" : "warned";
      const refusesPods = isForgiven && rule?.deniesPods?.(run.frame);
      this.#report({
        rule: id,
        error,
        outcome,
        denies: outcome === "denied",
        refusesPods,
        grounds: run.consultation?.readings(),
      });
      // While only forgiven violations turn up, the next one may still deny.
      if (++count >= MAX_FINDINGS && this.#effort && (mode === "warn" || this.#denials > 0)) throw ENOUGH;
    };
  }

  #report(finding: Finding): void {
    if (finding.denies) this.#denials++;
    this.#onFinding(finding);
  }

  #fail({ run, id, mode, checks }: Task, thrown: unknown): void {
    const isLate = thrown instanceof OutOfTime;
    if (isLate && this.#effort?.handsOver) throw thrown;
    if (isLate || thrown === ENOUGH) this.isComplete = false;
    if (thrown === ENOUGH) return;
    // A stored object that breaks a rule's code must still be able to lose its finalizer.
    const denies =
      run.enforced.failurePolicy === "Fail" &&
      mode === "deny" &&
      !(isLate && this.#denials > 0) &&
      !this.#compare(run).isLeftAlone(checks);
    // Once the time is up every large rule fails, and saying so once is enough.
    if (isLate && this.#hasRunOut && !denies) return;
    this.#hasRunOut ||= isLate;
    const finding = failureOf(id, outermostFields(checks)[0]?.place.path ?? Path.root, thrown, denies);
    this.#report({ ...finding, error: run.inObject(finding.error) });
  }
}

/**
 * Judges a write. Synchronous and pure. Findings come by rule, then by item, and none is held.
 * Gives false if the write's `effort` made it leave some out.
 */
export function evaluate(kind: Kind, version: string, write: Write, onFinding: OnFinding): boolean {
  const { effort } = write;
  const runs = runsOf(kind, version, write);
  const [tasks, evaluation] = [tasksOf(runs, effort), new Evaluation(effort, onFinding, runs.length > 1)];
  // So that no warning uses up the time that the verdict needs.
  if (effort?.isHeavy) tasks.sort(denyingFirst);
  for (const task of tasks) evaluation.perform(task);
  effort?.budget.pause();
  return evaluation.isComplete;
}
