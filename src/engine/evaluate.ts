import type { FieldError } from "../field/error.js";
import { Path } from "../field/path.js";
import { messageOf } from "../text/printing.js";
import { FIELD_TYPE, fieldsRead } from "../validator/rule.js";
import { outermost } from "../validator/selector.js";
import { findTypeViolations } from "./field-type.js";
import type { Mode } from "./modes.js";
import { isUntouched } from "./ratchet.js";
import { type EnforcedRule, type EnforcedValidator, type Kind, validatorsFor } from "./registry.js";
import { findStateViolations, findWriteViolations, type OnViolation, type Write } from "./violations.js";

export const OUTCOMES = ["denied", "warned", "forgiven", "error"] as const;

export type Outcome = (typeof OUTCOMES)[number];

export interface Finding {
  readonly rule: string;
  readonly error: FieldError;
  readonly outcome: Outcome;
  readonly denies: boolean;
  /** What the rule threw, when the outcome is `error`. */
  readonly thrown?: unknown;
}

export type OnFinding = (finding: Finding) => void;

function reporter(rule: string, mode: Mode, onFinding: OnFinding): OnViolation {
  return (error, isForgiven) => {
    const outcome = isForgiven ? "forgiven" : mode === "deny" ? "denied" : "warned";
    onFinding({ rule, error, outcome, denies: outcome === "denied" });
  };
}

function runRule({ id, rule, mode, passes }: EnforcedRule, write: Write, onFinding: OnFinding): void {
  const onViolation = reporter(id, mode, onFinding);
  if (rule.sort !== "state") {
    for (const { checks } of passes) {
      for (const check of checks) findWriteViolations(rule, check, write, onViolation);
    }
    return;
  }
  // Advice denies nothing, so there is nothing to forgive.
  const isAdvice = rule.severity === "warn" && mode === "warn";
  for (const pass of passes)
    findStateViolations(pass, isAdvice ? { object: write.object } : write, onViolation);
}

function crashFinding(kind: Kind, { id, rule, mode }: EnforcedRule, write: Write, thrown: unknown): Finding {
  const [path = Path.root] = fieldsRead(rule).map((selector) => outermost(selector).path);
  // A stored object that breaks a rule's code must still be able to lose its finalizer.
  const isStored =
    rule.sort !== "requester" && write.old !== undefined && isUntouched(rule, write.object, write.old);
  return {
    rule: id,
    error: { reason: "InternalError", path, detail: `the rule failed: ${messageOf(thrown)}` },
    outcome: "error",
    denies: kind.failurePolicy === "Fail" && mode === "deny" && !isStored,
    thrown,
  };
}

function checkTypes(validators: readonly EnforcedValidator[], write: Write, onFinding: OnFinding): void {
  // Two validators of a kind may read the same field, and it is reported once.
  const reported = validators.length > 1 ? new Set<string>() : undefined;
  const once: OnFinding = (finding) => {
    if (reported?.has(`${finding.error.path}`)) return;
    reported?.add(`${finding.error.path}`);
    onFinding(finding);
  };
  for (const wanted of ["deny", "warn"] as const) {
    for (const { types, typeMode } of validators) {
      if (typeMode === wanted) findTypeViolations(types, write, reporter(FIELD_TYPE, typeMode, once));
    }
  }
}

/** Judges a write. Synchronous and pure. Findings come by rule, then by item, and none is held. */
export function evaluate(kind: Kind, version: string, write: Write, onFinding: OnFinding): void {
  const validators = validatorsFor(kind, version);
  if (!validators.every(({ isWellTyped }) => isWellTyped(write.object)))
    checkTypes(validators, write, onFinding);
  for (const { rules } of validators) {
    for (const enforced of rules) {
      if (enforced.mode === "off") continue;
      try {
        runRule(enforced, write, onFinding);
      } catch (thrown) {
        onFinding(crashFinding(kind, enforced, write, thrown));
      }
    }
  }
}
