import type { FieldError, Reason } from "../../k8s/field/error.js";
import type { Frame } from "../js/frame.js";
import { pathAt } from "../js/walk.js";
import { and, not, or } from "../operators/logic.js";
import { factsOf, fieldsIn } from "../passes/analyse.js";
import { reasonOf, type Subject, showsValue, subjectOf } from "../passes/blame.js";
import { mistypedTest } from "../passes/mistyped.js";
import { type Place, placeOf, WHOLE_OBJECT } from "../passes/place.js";
import { celCondition } from "../passes/to-cel.js";
import { toJs } from "../passes/to-js.js";
import { type Behind, behindOf, distinct } from "../ratchet/behind.js";
import { reasonsOf } from "../tree/inspect.js";
import type { Expression } from "../tree/nodes.js";
import { analyseCheck, type Check, type OwnRatchet } from "./check.js";

export interface CheckDefinition extends Pick<Check, "allowed" | "notice" | "needsChange" | "ownRatchet"> {
  readonly holds: Expression;
  readonly detail: string;
  /** The field that an error names, if not the one that `holds` suggests. */
  readonly field?: Expression | undefined;
  /** The error names the object that holds the field. */
  readonly atParent?: boolean;
  readonly reason?: Reason | undefined;
  /** A detail that shows values. CEL has only `detail`. */
  describe?(frame: Frame): string;
  /** More values that the check counts as reading. */
  readonly alsoReads?: readonly Expression[];
  /** The values behind a violation, where fewer will do than those that `holds` reads. */
  readonly behind?: readonly Behind[];
}

/** A check's own ratchet knows nothing of the conditions around it, so they get the usual one. */
export function ownRatchetUnder(
  ownRatchet: OwnRatchet | undefined,
  conditions: readonly Expression[],
): OwnRatchet | undefined {
  if (ownRatchet === undefined || conditions.length === 0) return ownRatchet;
  return { ...ownRatchet, applying: expressionCheck({ holds: not(and(...conditions)), detail: "" }) };
}

/** When a field is required and missing, it has no value to compare. */
function behindViolation(holds: Expression): Behind[] {
  const { readsOld, readsUser } = factsOf(holds);
  const isAboutPresence = reasonsOf(holds).ifFalse === "FieldValueRequired" && !readsOld && !readsUser;
  return isAboutPresence ? [{ exact: holds, loose: undefined }] : behindOf(holds);
}

/** A check with no subject names the field that says where its lookup looks, or else the whole object. */
function placeOfError(subject: Subject | undefined, expressions: readonly Expression[]): Place {
  const named = subject ?? fieldsIn(expressions.filter((one) => factsOf(one).lookups.length > 0))[0];
  return named ? placeOf(named) : WHOLE_OBJECT;
}

/** A check that fails where all of `conditions` are true and `holds` is not. */
export function expressionCheck(definition: CheckDefinition, conditions: readonly Expression[] = []): Check {
  const { holds, detail, describe, field, alsoReads = [] } = definition;
  const { hasCelForm, ...facts } = analyseCheck([...conditions, holds, ...alsoReads], field);
  const isAboutState = !facts.needsOld && !facts.needsUser;
  const passes = or(...conditions.map(not), holds);
  const [passesAt, isMistyped] = [toJs(passes), mistypedTest(facts.expressions, facts.loops)];

  const subject = subjectOf(field ? [field] : [holds, ...conditions]);
  const { path, loops } = placeOfError(subject, facts.expressions);
  const place = { path: definition.atParent ? path.parent() : path, loops };
  const reason =
    definition.reason ?? (subject && isAboutState ? reasonOf(holds, subject) : "FieldValueForbidden");
  const isAboutValue =
    definition.reason === undefined && reason !== "FieldValueForbidden" && reason !== "FieldValueRequired";
  const mustBePresent = isAboutValue ? subject : undefined;
  const subjectAt = subject && toJs(subject);

  function errorAt(frame: Frame): FieldError {
    const value = subjectAt?.(frame);
    const described = describe?.(frame) ?? detail;
    const found = facts.lookups.length > 0 && frame.lookups.lastFound();
    const text = found ? `${described} (found ${found})` : described;
    const path = pathAt(place, frame);
    if (value === undefined)
      return { reason: mustBePresent ? "FieldValueRequired" : reason, path, detail: text };
    return subject && showsValue(subject, reason)
      ? { reason, path, detail: text, value }
      : { reason, path, detail: text };
  }

  return {
    ...facts,
    find: (frame) => (passesAt(frame) === true || isMistyped(frame) ? undefined : [errorAt(frame)]),
    passes,
    cel: hasCelForm
      ? { fails: (context) => celCondition(not(passes), context), place, reason, detail, mustBePresent }
      : undefined,
    isFunction: false,
    behind: distinct([
      ...conditions.flatMap(behindOf),
      ...(definition.behind ?? [...behindViolation(holds), ...alsoReads.flatMap(behindOf)]),
    ]),
    ifUnchanged: isAboutState ? "forgiven" : "ignored",
    needsChange: definition.needsChange,
    ownRatchet: ownRatchetUnder(definition.ownRatchet, conditions),
    allowed: conditions.length === 0 ? definition.allowed : undefined,
    notice: definition.notice,
    under: (condition) => expressionCheck(definition, [condition, ...conditions]),
  };
}
