import { Frame } from "../expression/frame.js";
import type { FieldError } from "../field/error.js";
import { Path } from "../field/path.js";
import type { JsonObject } from "../formats/json.js";
import { outermostFields, unchangedTest } from "../ratchet/ratchet.js";
import { FIELD_TYPE, type User } from "../rules/rule.js";
import { messageOf } from "../text/printing.js";
import { findTypeViolations } from "./field-type.js";
import type { Mode } from "./modes.js";
import { type EnforcedRule, type EnforcedValidator, type Kind, validatorsFor } from "./registry.js";
import type { OnViolation } from "./violations.js";

/** A write to judge: an update if it has `old`, else a create. */
export interface Write {
  readonly object: JsonObject;
  readonly old?: JsonObject | undefined;
  /** Without it, requester rules do not run. */
  readonly user?: User | undefined;
}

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

function crashFinding(kind: Kind, { id, rule, mode }: EnforcedRule, frame: Frame, thrown: unknown): Finding {
  const path = outermostFields(rule.checks)[0]?.place.path ?? Path.root;
  // A stored object that breaks a rule's code must still be able to lose its finalizer.
  const isStored =
    frame.old !== undefined &&
    rule.checks.every((check) => check.ifUnchanged !== "reported" && unchangedTest(check, 0)(frame));
  return {
    rule: id,
    error: { reason: "InternalError", path, detail: `the rule failed: ${messageOf(thrown)}` },
    outcome: "error",
    denies: kind.failurePolicy === "Fail" && mode === "deny" && !isStored,
    thrown,
  };
}

function checkTypes(validators: readonly EnforcedValidator[], frame: Frame, onFinding: OnFinding): void {
  // Two validators of a kind may read the same field, and it is reported once.
  const reported = validators.length > 1 ? new Set<string>() : undefined;
  const once: OnFinding = (finding) => {
    if (reported?.has(`${finding.error.path}`)) return;
    reported?.add(`${finding.error.path}`);
    onFinding(finding);
  };
  for (const wanted of ["deny", "warn"] as const) {
    for (const { types, typeMode } of validators) {
      if (typeMode === wanted) findTypeViolations(types, frame, reporter(FIELD_TYPE, typeMode, once));
    }
  }
}

/** Judges a write. Synchronous and pure. Findings come by rule, then by item, and none is held. */
export function evaluate(
  kind: Kind,
  version: string,
  { object, old, user }: Write,
  onFinding: OnFinding,
): void {
  const validators = validatorsFor(kind, version);
  const frame = new Frame(object, user, old && new Frame(old, user));
  if (!validators.every(({ isWellTyped }) => isWellTyped(object))) checkTypes(validators, frame, onFinding);
  for (const { rules } of validators) {
    for (const enforced of rules) {
      if (enforced.mode === "off") continue;
      const onViolation = reporter(enforced.id, enforced.mode, onFinding);
      try {
        for (const search of enforced.searches) search(frame, enforced.isAdvice, onViolation);
      } catch (thrown) {
        onFinding(crashFinding(kind, enforced, frame, thrown));
      }
    }
  }
}
