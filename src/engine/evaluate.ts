import { Frame, OBJECT_SLOT } from "../expression/frame.js";
import type { FieldError } from "../field/error.js";
import { Path } from "../field/path.js";
import { outermostFields, unchangedTest } from "../ratchet/ratchet.js";
import { FIELD_TYPE } from "../rules/rule.js";
import { messageOf } from "../text/printing.js";
import type { EnforcedRule, EnforcedValidator } from "./enforced.js";
import { findTypeViolations } from "./field-type.js";
import type { Mode } from "./modes.js";
import type { Kind } from "./registry.js";
import type { OnViolation } from "./violations.js";
import { entersScope, type Judging, judgingsOf, seenBy, type Write } from "./write.js";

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
  readonly refusesPods?: boolean;
}

export type OnFinding = (finding: Finding) => void;

/** One validator at work on a write. */
interface Run extends Judging {
  readonly frame: Frame;
  /** Takes findings with the paths that the rules see. */
  readonly onFinding: OnFinding;
}

function runOf(judging: Judging, write: Write, onFinding: OnFinding): Run {
  const { object, old, user } = write;
  const { enforced, route } = judging;
  const { view } = enforced;
  const frame = new Frame(seenBy(judging, object), {
    user,
    old: old && new Frame(seenBy(judging, old), { user }),
    entersScope: entersScope(enforced.scope, write),
  });
  if (view === undefined) return { enforced, route, frame, onFinding };
  const inObject: OnFinding = (finding) =>
    onFinding({ ...finding, error: { ...finding.error, path: view.realPath(finding.error.path, object) } });
  return { enforced, route, frame, onFinding: inObject };
}

function reporter(rule: string, mode: Mode, onFinding: OnFinding, deniesPods?: () => boolean): OnViolation {
  return (error, isForgiven) => {
    const outcome = isForgiven ? "forgiven" : mode === "deny" ? "denied" : "warned";
    const finding = { rule, error, outcome, denies: outcome === "denied" } as const;
    onFinding(isForgiven && deniesPods?.() ? { ...finding, refusesPods: true } : finding);
  };
}

function crashFinding(
  { failurePolicy }: EnforcedValidator,
  { id, rule, mode }: EnforcedRule,
  frame: Frame,
  thrown: unknown,
): Finding {
  const path = outermostFields(rule.checks)[0]?.place.path ?? Path.root;
  // A stored object that breaks a rule's code must still be able to lose its finalizer.
  const isStored =
    frame.forgives &&
    rule.checks.every((check) => check.ifUnchanged !== "reported" && unchangedTest(check, 0)(frame));
  return {
    rule: id,
    error: { reason: "InternalError", path, detail: `the rule failed: ${messageOf(thrown)}` },
    outcome: "error",
    denies: failurePolicy === "Fail" && mode === "deny" && !isStored,
    thrown,
  };
}

function checkTypes(runs: readonly Run[], { object }: Write): void {
  // Two validators of a kind may read the same field, and it is reported once.
  const reported = runs.length > 1 ? new Set<string>() : undefined;
  for (const wanted of ["deny", "warn"] as const) {
    for (const { enforced, frame, onFinding } of runs.filter((run) => run.enforced.typeMode === wanted)) {
      const once: OnFinding = (finding) => {
        const field =
          reported && `${enforced.view?.realPath(finding.error.path, object) ?? finding.error.path}`;
        if (field !== undefined && reported?.size === reported?.add(field).size) return;
        onFinding(finding);
      };
      findTypeViolations(enforced.types, frame, reporter(FIELD_TYPE, wanted, once));
    }
  }
}

function isWellTyped({ enforced, route, frame }: Run): boolean {
  // A stored object's wrong types must not keep it from being deleted.
  return route.holds === "stored" || enforced.isWellTyped(frame.values[OBJECT_SLOT]);
}

/** Judges a write. Synchronous and pure. Findings come by rule, then by item, and none is held. */
export function evaluate(kind: Kind, version: string, write: Write, onFinding: OnFinding): void {
  const runs = judgingsOf(kind, version, write).map((judging) => runOf(judging, write, onFinding));
  if (!runs.every(isWellTyped)) checkTypes(runs, write);
  for (const { enforced, route, frame, onFinding: report } of runs) {
    for (const rule of route.rules) {
      if (rule.mode === "off") continue;
      const onViolation = reporter(rule.id, rule.mode, report, () => rule.deniesPods?.(frame) === true);
      try {
        for (const search of rule.searches) search(frame, rule.isAdvice, onViolation);
      } catch (thrown) {
        report(crashFinding(enforced, rule, frame, thrown));
      }
    }
  }
}
