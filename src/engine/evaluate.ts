import { type Frame, OBJECT_SLOT } from "../expression/frame.js";
import type { FieldError } from "../field/error.js";
import { Path } from "../field/path.js";
import { isSameJson } from "../formats/json.js";
import type { Reading } from "../others/need.js";
import { outermostFields, unchangedTest } from "../ratchet/ratchet.js";
import { type Check, FIELD_TYPE } from "../rules/rule.js";
import { messageOf } from "../text/printing.js";
import type { EnforcedRule } from "./enforced.js";
import { findTypeViolations } from "./field-type.js";
import type { Kind } from "./registry.js";
import { type Run, runsOf } from "./run.js";
import type { OnViolation } from "./violations.js";
import type { Write } from "./write.js";

export const OUTCOMES = ["denied", "warned", "forgiven", "error"] as const;

export type Outcome = (typeof OUTCOMES)[number];

export interface Finding {
  readonly rule: string;
  readonly error: FieldError;
  readonly outcome: Outcome;
  readonly denies: boolean;
  /** What the rule threw, when the outcome is `error`. */
  readonly thrown?: unknown;
  /** It is forgiven in a workload, but will not be in the Pods that are made of it. */
  readonly refusesPods?: boolean | undefined;
  /** What it takes for true of other objects. */
  readonly grounds?: readonly Reading[] | undefined;
}

export type OnFinding = (finding: Finding) => void;

function reporter(
  run: Run,
  { id, mode, deniesPods }: Pick<EnforcedRule, "id" | "mode" | "deniesPods">,
  onFinding: OnFinding,
): OnViolation {
  return (error, isForgiven) => {
    const outcome = isForgiven ? "forgiven" : mode === "deny" ? "denied" : "warned";
    onFinding({
      rule: id,
      error: run.inObject(error),
      outcome,
      denies: outcome === "denied",
      refusesPods: isForgiven && deniesPods?.(run.frame),
      grounds: run.consultation?.readings(),
    });
  };
}

/** For a rule that could not give a verdict. */
export function failureOf(rule: string, path: Path, thrown: unknown, denies: boolean): Finding {
  const error = { reason: "InternalError", path, detail: `the rule failed: ${messageOf(thrown)}` } as const;
  return { rule, error, outcome: "error", denies, thrown };
}

function crashFinding(
  { enforced, frame, inObject }: Run,
  { id, rule, mode }: EnforcedRule,
  thrown: unknown,
): Finding {
  const path = outermostFields(rule.checks)[0]?.place.path ?? Path.root;
  // A stored object that breaks a rule's code must still be able to lose its finalizer.
  const isStored = frame.forgives && rule.checks.every((check) => isLeftAlone(check, frame));
  const finding = failureOf(
    id,
    path,
    thrown,
    enforced.failurePolicy === "Fail" && mode === "deny" && !isStored,
  );
  return { ...finding, error: inObject(finding.error) };
}

function isLeftAlone(check: Check, frame: Frame): boolean {
  try {
    return check.ifUnchanged !== "reported" && unchangedTest(check, 0)(frame);
  } catch {
    // A value behind it may itself need the other objects that could not be read.
    return outermostFields([check]).every(({ evaluate: read }) =>
      isSameJson(read(frame), read(frame.old as Frame)),
    );
  }
}

function checkTypes(runs: readonly Run[], onFinding: OnFinding): void {
  // Two validators of a kind may read the same field, and it is reported once.
  const reported = runs.length > 1 ? new Set<string>() : undefined;
  const once: OnFinding = (finding) => {
    if (reported === undefined || reported.size < reported.add(`${finding.error.path}`).size)
      onFinding(finding);
  };
  for (const mode of ["deny", "warn"] as const) {
    for (const run of runs.filter(({ enforced }) => enforced.typeMode === mode))
      findTypeViolations(run.enforced.types, run.frame, reporter(run, { id: FIELD_TYPE, mode }, once));
  }
}

function isWellTyped({ enforced, route, frame }: Run): boolean {
  // A stored object's wrong types must not keep it from being deleted.
  return route.holds === "stored" || enforced.isWellTyped(frame.values[OBJECT_SLOT]);
}

/** Judges a write. Synchronous and pure. Findings come by rule, then by item, and none is held. */
export function evaluate(kind: Kind, version: string, write: Write, onFinding: OnFinding): void {
  const runs = runsOf(kind, version, write);
  if (!runs.every(isWellTyped)) checkTypes(runs, onFinding);
  for (const run of runs) {
    for (const rule of run.route.rules) {
      if (rule.mode === "off") continue;
      const onViolation = reporter(run, rule, onFinding);
      try {
        for (const search of rule.searches) search(run.frame, rule.isAdvice, onViolation);
      } catch (thrown) {
        onFinding(crashFinding(run, rule, thrown));
      }
    }
  }
}
