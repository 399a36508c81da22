import type { FieldError, Reason } from "../../k8s/field/error.js";
import type { Frame } from "../js/frame.js";
import { pathAt } from "../js/walk.js";
import type { Message } from "../language/text.js";
import { and, not, or } from "../operators/logic.js";
import { ifSet } from "../operators/presence.js";
import { factsOf, factsOfAll, fieldsIn, requestFieldsIn } from "../passes/analyse.js";
import { reasonOf, type Subject, showsValue, subjectOf } from "../passes/blame.js";
import { mistypedTest } from "../passes/mistyped.js";
import { paramsIn } from "../passes/params.js";
import { API_VERSION, type Place, placeOf, WHOLE_OBJECT } from "../passes/place.js";
import { celCondition } from "../passes/to-cel.js";
import { toJs } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { type Behind, behindOf, distinct } from "../ratchet/behind.js";
import { itemOf, reasonsOf } from "../tree/inspect.js";
import type { Expression, Loop } from "../tree/nodes.js";
import { analyseCheck, type Check, type CheckFacts, type OwnRatchet } from "./check.js";
import { detailAt, isWithin, showable } from "./shown-values.js";

export interface CheckDefinition
  extends Pick<Check, "allowed" | "notices" | "needsChange" | "mayRepeat" | "ownRatchet"> {
  readonly holds: Expression;
  /** The condition that `holds` is a part of. It decides which writes are judged, and the reason of an error at `field`. */
  readonly whole?: Expression | undefined;
  readonly detail: string;
  /** The detail with values in it. */
  readonly message?: Message | undefined;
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

/** A check with no subject names the field that says where its lookup looks, the version that it reads, or else the whole object. */
function placeOfError(subject: Subject | undefined, expressions: readonly Expression[]): Place {
  const named = subject ?? fieldsIn(expressions.filter((one) => factsOf(one).lookups.length > 0))[0];
  if (named) return placeOf(named);
  return requestFieldsIn(expressions).includes("apiVersion") ? API_VERSION : WHOLE_OBJECT;
}

/** The field, or the list that it is in if the check does not run on that list's items. */
function reachable(field: Expression, loops: readonly Loop[]): Subject | undefined {
  const outside = factsOf(field).loops.find((loop) => !loops.includes(loop));
  return subjectOf([outside?.over ?? field]);
}

/** What a check reads and runs in. A rule about the requester alone is about the items that its error names. */
function factsOfCheck(
  { holds, whole = holds, field, alsoReads = [] }: CheckDefinition,
  conditions: readonly Expression[],
): CheckFacts {
  const { readsOld, readsUser, loops } = factsOf(whole);
  const isAboutUserAlone = readsUser && subjectOf([whole, ...conditions]) === undefined;
  const items = isAboutUserAlone && field ? factsOf(field).loops.slice(-1).map(itemOf) : [];
  // A part that reads the requester alone is judged when the list of the other parts changes.
  const lists = fieldsIn([holds]).length === 0 && holds !== whole ? loops.slice(0, 1) : [];
  const facts = analyseCheck([
    ...conditions,
    holds,
    ...alsoReads,
    ...items,
    ...lists.map(({ over }) => ifSet(over)),
  ]);
  return { ...facts, needsOld: facts.needsOld || readsOld, needsUser: facts.needsUser || readsUser };
}

function unreachableNotices(
  { holds, whole = holds, field, message = [] }: CheckDefinition,
  facts: CheckFacts,
): string[] {
  const reach = factsOfAll([whole, ...facts.expressions]);
  return [field ?? [], message]
    .flat()
    .filter((piece) => typeof piece !== "string")
    .filter((value) => !isWithin(value, reach))
    .map(
      (value) =>
        `an error cannot name or show ${wordsOf(value)}, since the condition does not read that item. To run the rule for each item, put when(present(...)) of the item around it`,
    );
}

function ifUnchangedOf(
  { needsOld, needsUser, needsRequest }: CheckFacts,
  hasSubject: boolean,
): Check["ifUnchanged"] {
  if (needsOld || needsUser) return "ignored";
  // Nothing that is stored can excuse the version that a client writes.
  return needsRequest && !hasSubject ? "reported" : "forgiven";
}

function reasonOfError(
  { holds, whole = holds, field, reason }: CheckDefinition,
  subject: Subject | undefined,
  { needsOld, needsUser }: CheckFacts,
): Reason {
  if (reason !== undefined) return reason;
  return subject && !needsOld && !needsUser
    ? reasonOf(field ? whole : holds, subject)
    : "FieldValueForbidden";
}

/** A check that fails where all of `conditions` are true and `holds` is not. */
export function expressionCheck(definition: CheckDefinition, conditions: readonly Expression[] = []): Check {
  const { holds, detail, describe, field } = definition;
  const all = factsOfCheck(definition, conditions);
  const { hasCelForm, ...facts } = all;
  const passes = or(...conditions.map(not), holds);
  const [passesAt, isMistyped] = [toJs(passes), mistypedTest(facts.expressions, facts.loops)];

  const alsoRead = facts.expressions.slice(conditions.length + 1);
  const tested = subjectOf([holds, ...conditions]) ?? subjectOf(alsoRead);
  const subject = field ? reachable(field, facts.loops) : tested;
  const { path, loops } = placeOfError(subject, facts.expressions);
  const place = { path: definition.atParent ? path.parent() : path, loops };
  const reason = reasonOfError(definition, subject, all);
  const isAboutValue =
    definition.reason === undefined && reason !== "FieldValueForbidden" && reason !== "FieldValueRequired";
  const mustBePresent = isAboutValue ? subject : undefined;
  const subjectAt = subject && toJs(subject);
  const message = definition.message && showable(definition.message, facts);
  const shown = (message ?? []).filter((piece) => typeof piece !== "string");

  function errorAt(frame: Frame): FieldError {
    const value = subjectAt?.(frame);
    const found = facts.lookups.length > 0 && frame.lookups.lastFound();
    const more = found ? ` (found ${found})` : "";
    const text = message
      ? detailAt([...message, more], frame)
      : { detail: (describe?.(frame) ?? detail) + more };
    const path = pathAt(place, frame);
    if (value === undefined) return { reason: mustBePresent ? "FieldValueRequired" : reason, path, ...text };
    return subject && showsValue(subject, reason)
      ? { reason, path, ...text, value }
      : { reason, path, ...text };
  }

  return {
    ...facts,
    params: [...new Set([...facts.params, ...paramsIn(shown)])],
    find: (frame) => (passesAt(frame) === true || isMistyped(frame) ? undefined : [errorAt(frame)]),
    passes,
    cel: hasCelForm
      ? {
          fails: (context) => celCondition(not(passes), context),
          place,
          reason,
          detail,
          message,
          mustBePresent,
        }
      : undefined,
    isFunction: false,
    behind: distinct([
      ...conditions.flatMap(behindOf),
      ...(definition.behind ?? [...behindViolation(holds), ...alsoRead.flatMap(behindOf)]),
    ]),
    ifUnchanged: ifUnchangedOf(all, tested !== undefined),
    needsChange: definition.needsChange,
    mayRepeat: definition.mayRepeat,
    ownRatchet: ownRatchetUnder(definition.ownRatchet, conditions),
    allowed: conditions.length === 0 ? definition.allowed : undefined,
    notices: [...(definition.notices ?? []), ...unreachableNotices(definition, all)],
    under: (condition) => expressionCheck(definition, [condition, ...conditions]),
  };
}
