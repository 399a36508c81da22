// What there is to run on a write: each rule, and the test of types, on the terms that the overrides give it.
import { memoized } from "../base/memoized.js";
import { type FieldError, fieldError } from "../k8s/field/error.js";
import { Path } from "../k8s/field/path.js";
import { type Check, fieldsOf } from "../rules/checks/check.js";
import { FIELD_TYPE, type Rule } from "../rules/checks/rule.js";
import type { Budget } from "../rules/js/budget.js";
import { placeOf } from "../rules/passes/place.js";
import { findTypeViolations } from "./field-type.js";
import type { Finding } from "./finding.js";
import type { Judging } from "./judging.js";
import type { Run } from "./overrides/coverage.js";
import { type EnforcedRule, fieldTypeRule, typedChecksOf, typedRules } from "./registry/enforced.js";
import { type Mode, strongest } from "./registry/modes.js";
import { findViolations, type OnViolation } from "./violations.js";

export interface Task extends Run {
  readonly judging: Judging;
  readonly id: string;
  readonly checks: readonly Check[];
  /** It is `undefined` for the test of the types that a validator's rules read. */
  readonly rule?: EnforcedRule;
  find(onViolation: OnViolation): void;
}

/** Only a rule that denies, or that warns before it will, has anything to forgive. */
export function isAdviceIn({ severity }: Rule, mode: Mode): boolean {
  return mode !== "deny" && (mode !== "warn" || severity === "warn");
}

export function ruleTask(judging: Judging, rule: EnforcedRule, run: Run): Task {
  const isAdvice = isAdviceIn(rule.rule, run.mode);
  const find: Task["find"] = (onViolation) => findViolations(rule.rule, run.frame, onViolation, isAdvice);
  // A spread would take a microsecond, for each rule that the screen does not clear.
  const { mode, overrides, frame, has, query } = run;
  return { mode, overrides, frame, has, query, judging, id: rule.id, checks: rule.rule.checks, rule, find };
}

export function typeTasks(judging: Judging): Task[] {
  const { enforced, coverage } = judging;
  const modeOf = memoized(
    (rule: EnforcedRule): Mode => strongest(coverage.runsOf(rule).map(({ mode }) => mode)),
  );
  const rules = typedRules(enforced.rules, (rule) => modeOf(rule) !== "off");
  const own = fieldTypeRule(enforced, modeOf);
  return coverage
    .runsOf(own, ({ id }) => id === FIELD_TYPE || (id === "*" && enforced.typeMode !== undefined))
    .map((run) => ({
      ...run,
      judging,
      id: FIELD_TYPE,
      checks: typedChecksOf(rules),
      find: (onViolation) => findTypeViolations(enforced.typesOf(rules), run.frame, onViolation),
    }));
}

/** An override may be there to stop a function that hangs, or a lookup that a server cannot make. Such a rule must not be tried. */
export function isHarmless({ rule, checks }: Task, { isLimited }: Budget): boolean {
  return (
    rule?.userCode === undefined && !(rule && isLimited && checks.some(({ lookups }) => lookups.length > 0))
  );
}

/** The field to name when a rule gives no verdict. */
export function pathOf({ checks }: Pick<Task, "checks">): Path {
  const [field] = fieldsOf(checks);
  return field ? placeOf(field).path : Path.root;
}

const OUTCOME_BY_MODE = { deny: "denied", warn: "warned", audit: "audited", off: "skipped" } as const;

/** Gives `undefined` for a violation in a container that another task is about. */
export function findingOf(task: Task, found: FieldError, wasStored: boolean): Finding | undefined {
  const { judging, id, mode, rule, overrides, has, query } = task;
  const [error, isSilent] = [judging.inObject(found), mode === "audit" || mode === "off"];
  if (has?.(error.path) === false) return undefined;
  const outcome = wasStored && !isSilent ? "forgiven" : OUTCOME_BY_MODE[mode];
  const queries = judging.lookups?.decisiveQueries();
  return {
    rule: id,
    error,
    outcome,
    denies: outcome === "denied",
    isSilent,
    overrides,
    podsAreDenied: outcome === "forgiven" && rule && judging.coverage.deniesPods(rule, error.path),
    queries: query ? [...(queries ?? []), query] : queries,
  };
}

export function unrunFinding(task: Task): Finding {
  const error = task.judging.inObject(fieldError.forbidden(pathOf(task), "the rule was not run"));
  return {
    rule: task.id,
    error,
    outcome: "skipped",
    denies: false,
    isSilent: true,
    overrides: task.overrides,
  };
}
