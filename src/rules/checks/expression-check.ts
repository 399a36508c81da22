import type { FieldError, Reason } from "../../k8s/field/error.js";
import { Path } from "../../k8s/field/path.js";
import { celCondition } from "../expression/build.js";
import type { Expression, Loop, Place } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import { loopsAround, pathAt } from "../expression/loop.js";
import { fieldsIn, partsOf } from "../expression/selector.js";
import { and, not, or } from "../operators/logic.js";
import { haveCelForms, lookupsIn } from "../operators/others.js";
import { type Behind, behindOf, distinct } from "../ratchet/behind.js";
import type { OwnTest } from "../ratchet/ratchet.js";
import { reasonOf, showsValue, subjectOf } from "./blame.js";
import { mistypedTest } from "./mistyped.js";
import type { Check } from "./rule.js";

export interface CheckDefinition extends Pick<Check, "allowed" | "notice" | "needsChange"> {
  readonly holds: Expression;
  readonly detail: string;
  /** The field that an error names, if not the one that `holds` suggests. */
  readonly field?: Expression | undefined;
  /** For an error at the object that holds the field. */
  readonly atParent?: boolean;
  readonly reason?: Reason | undefined;
  /** A better detail, for where the values are at hand. */
  describe?(frame: Frame): string;
  /** More values that it counts as reading. */
  readonly alsoReads?: readonly Expression[];
  /** The values behind a violation, where fewer will do than those that `holds` reads. */
  readonly behind?: readonly Behind[];
  readonly ownTest?: OwnTest;
  readonly hasNoCel?: boolean;
}

/** How many of `loops` have their item read inside `old`. */
export function pairedLoopsIn(expressions: readonly Expression[]): number {
  const olds = expressions.flatMap((one) => [...partsOf(one)]).filter(({ isOld }) => isOld);
  return Math.max(0, ...olds.map(({ loops }) => loops.length));
}

/** A check's own ratchet knows nothing of the conditions around it, so they get the usual one. */
export function ownTestUnder(
  ownTest: OwnTest | undefined,
  conditions: readonly Expression[],
): OwnTest | undefined {
  if (ownTest === undefined || conditions.length === 0) return ownTest;
  return { ...ownTest, applying: expressionCheck({ holds: not(and(...conditions)), detail: "" }) };
}

/** A field that is missing has no value to compare. */
function behindViolation(holds: Expression): Behind[] {
  const isAboutPresence =
    holds.reasons?.ifFalse === "FieldValueRequired" && !holds.readsOld && !holds.readsUser;
  return isAboutPresence ? [{ exact: holds, loose: undefined }] : behindOf(holds);
}

/** For a check that names no field: the namespace that it looks in, if any. */
function placeOfLookup(expressions: readonly Expression[]): Place {
  return (
    fieldsIn(expressions.filter(({ readsOthers }) => readsOthers))[0]?.place ?? { path: Path.root, loops: [] }
  );
}

/** A check that fails where all of `conditions` are true and `holds` is not. */
export function expressionCheck(definition: CheckDefinition, conditions: readonly Expression[] = []): Check {
  const { holds, detail, describe, field, alsoReads = [] } = definition;
  const expressions = [...conditions, holds, ...alsoReads];
  const loops: readonly Loop[] = loopsAround([...expressions, ...(field ? [field] : [])]);
  const needsOld = expressions.some(({ readsOld }) => readsOld);
  const needsUser = expressions.some(({ readsUser }) => readsUser);
  const lookups = lookupsIn(expressions);
  const passes = or(...conditions.map(not), holds);
  const isMistyped = mistypedTest(expressions, loops);

  const subject = subjectOf(field ? [field] : [holds, ...conditions]);
  const { path, loops: indexes } = subject?.place ?? placeOfLookup(expressions);
  const place = { path: definition.atParent ? path.parent() : path, loops: indexes };
  const reason =
    definition.reason ??
    (subject ? reasonOf(holds, subject, !needsOld && !needsUser) : "FieldValueForbidden");
  const isAboutValue =
    definition.reason === undefined && reason !== "FieldValueForbidden" && reason !== "FieldValueRequired";
  const mustBePresent = isAboutValue ? subject : undefined;

  function errorAt(frame: Frame): FieldError {
    const value = subject?.evaluate(frame);
    const described = describe?.(frame) ?? detail;
    const found = lookups.length > 0 && frame.others.lastFound();
    const text = found ? `${described} (found ${found})` : described;
    const path = pathAt(place, frame);
    if (value === undefined)
      return { reason: mustBePresent ? "FieldValueRequired" : reason, path, detail: text };
    return subject && showsValue(subject, reason)
      ? { reason, path, detail: text, value }
      : { reason, path, detail: text };
  }

  return {
    expressions,
    loops,
    pairedLoops: pairedLoopsIn(expressions),
    behind: distinct([
      ...conditions.flatMap(behindOf),
      ...(definition.behind ?? [...behindViolation(holds), ...alsoReads.flatMap(behindOf)]),
    ]),
    passes,
    needsOld,
    needsUser,
    lookups,
    ifUnchanged: needsOld || needsUser ? "ignored" : "forgiven",
    isFunction: false,
    // A target can go at any time, which must not freeze the rest of the item that refers to it.
    pairsLoosely: !haveCelForms(lookups),
    ownTest: ownTestUnder(definition.ownTest, conditions),
    allowed: conditions.length === 0 ? definition.allowed : undefined,
    notice: definition.notice,
    needsChange: definition.needsChange,
    find: (frame) => (passes.evaluate(frame) === true || isMistyped(frame) ? undefined : [errorAt(frame)]),
    cel:
      definition.hasNoCel || !haveCelForms(lookups)
        ? undefined
        : { fails: (scope) => celCondition(not(passes), scope), place, reason, detail, mustBePresent },
    under: (condition) => expressionCheck(definition, [condition, ...conditions]),
  };
}
