// Blocks about what an update may change.

import { isSameJson } from "../../base/json/values.js";
import { quote, showValue } from "../../base/text/printing.js";
import { type CheckDefinition, expressionCheck } from "../checks/expression-check.js";
import { type Check, type Rule, ruleOf } from "../checks/rule.js";
import { alwaysPresent, expression } from "../expression/build.js";
import { coded } from "../expression/code.js";
import type { Expression, Selector } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import {
  expressionsOf,
  fieldOf,
  isExpression,
  listOf,
  refuseMore,
  refuseUnknownOptions,
} from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { changed, old } from "../operators/change.js";
import { not, or } from "../operators/logic.js";
import { ifSet, isSet } from "../operators/presence.js";
import { declared } from "../ratchet/behind.js";
import { celSame } from "../ratchet/likeness.js";
import { MISTYPED, setValue } from "../schema/classify.js";
import { normalize } from "../schema/normalize.js";
import { BOOLEAN, type Shape } from "../schema/shape.js";
import { mention } from "./wording.js";

/** So that the longest name of an object can be copied from the message. */
const MAX_VALUE_TO_PUT_BACK = 253;

export interface ImmutableOptions {
  /** The fields are free until this one has been set. */
  readonly once?: Selected;
  /** Groups of the fields. While no field of a group is set, an update may fill the group in. */
  readonly mayFill?: readonly (readonly Selected[])[];
  /** Confirms that of an object, only the fields in the schema are meant. `frozen` guards all of them. */
  readonly declaredOnly?: boolean;
}

/** Never the words "is immutable": Flux answers those by deleting the object. */
function changeCheck(
  field: Expression,
  holds: Expression,
  stored: (old: Frame) => unknown,
  more?: Partial<CheckDefinition>,
): Check {
  function describe(frame: Frame): string {
    const value = stored(frame.old as Frame);
    if (value === undefined) return "cannot be changed; leave it unset";
    return `cannot be changed; put back ${typeof value === "string" ? quote(value, MAX_VALUE_TO_PUT_BACK) : showValue(value)}`;
  }
  return expressionCheck({
    holds,
    field,
    reason: "FieldValueForbidden",
    detail: "cannot be changed",
    describe,
    ...more,
  });
}

function declaredValue(field: Selector): (frame: Frame) => unknown {
  const { base, type, slot } = field;
  return (frame) => normalize(setValue(field.read(frame.values[base]), type, slot), type);
}

/** Compares what the schema declares of a field. A value that was mistyped may be corrected. */
function keepsDeclared(field: Selector): Expression {
  const valueAt = declaredValue(field);
  function isAlike(frame: Frame): boolean {
    const [now, stored] = [valueAt(frame), valueAt(frame.old as Frame)];
    return now === MISTYPED || stored === MISTYPED || isSameJson(now, stored);
  }
  return expression({
    type: BOOLEAN,
    source: `immutable(${field.source})`,
    operands: [ifSet(field), old(ifSet(field))],
    evaluate: coded(({ refer }) => {
      const read = (frame: string): string => `${refer(field.read)}(${frame}.values[${field.base}])`;
      return `${read("frame")} === ${read("frame.old")} || ${refer(isAlike)}(frame)`;
    }),
    cel: (scope) => alwaysPresent(celSame(declared(field), scope, scope.old, "exact")),
  });
}

/** A stored value of the wrong type was set. */
function wereUnset(fields: readonly Selector[]): Expression {
  const evaluate = (frame: Frame): boolean =>
    fields.every(
      ({ read, base, type, slot }) => setValue(read(frame.old?.values[base]), type, slot) === undefined,
    );
  return { ...not(old(or(...fields.map(isSet)))), skipsMistyped: true, evaluate };
}

function holdsObject(shape: Shape): boolean {
  return shape.kind === "object" ? !shape.isAny : shape.kind !== "scalar" && holdsObject(shape.item);
}

function noticeOn({ type, source }: Selector): string | undefined {
  if (!holdsObject(type)) return undefined;
  return `immutable(${source}) compares only the fields that the schema declares. Use frozen() to guard all of it, or confirm with { declaredOnly: true }`;
}

/** The fields keep their values on an update. An item of a `keyedList` is compared with the old item of its key. */
export function immutable(
  fields: Selected | readonly Selected[],
  options: ImmutableOptions = {},
  ...surplus: never[]
): Rule {
  return deferErrors(() => {
    const all = (isExpression(fields) ? [fields] : listOf(fields, "immutable()")).map((one) =>
      fieldOf(one, "immutable()"),
    );
    if (all.length === 0) throw new Error("immutable() needs at least one field");
    if (isExpression(options)) throw new Error("immutable() takes several fields as one list");
    refuseUnknownOptions(options, "immutable()", ["once", "mayFill", "declaredOnly"]);
    refuseMore(surplus, "immutable()");
    const once = options.once && fieldOf(options.once, "the option once");
    const groups = listOf(options.mayFill ?? [], "mayFill").map((group) =>
      listOf(group, "each group of mayFill").map((one) => fieldOf(one, "mayFill")),
    );
    const stray = groups.flat().find(({ source }) => !all.some((field) => field.source === source));
    if (stray) throw new Error(`${stray.source} is in mayFill, but not among the immutable fields`);

    const checks = all.map((field) => {
      const group = groups.find((members) => members.some(({ source }) => source === field.source));
      const exceptions = [once && [once], group].flatMap((members) => (members ? wereUnset(members) : []));
      const notice = options.declaredOnly ? undefined : noticeOn(field);
      return changeCheck(field, or(keepsDeclared(field), ...exceptions), declaredValue(field), {
        notice,
        alsoReads: once ? [ifSet(once), old(ifSet(once))] : [],
        needsChange: true,
      });
    });
    return ruleOf(
      `${mention(all)} cannot be changed${once ? ` once ${mention([once])} is set` : ""}.`,
      checks,
    );
  });
}

/** The fields stay exactly as they are stored, with all that is inside them, whether or not the schema declares it. */
export function frozen(...fields: readonly Selected[]): Rule {
  return deferErrors(() => {
    const all = expressionsOf(fields, "frozen()");
    const checks = all.map((field) =>
      changeCheck(field, not(changed(field)), field.evaluate, { needsChange: true }),
    );
    return ruleOf(`${mention(all)} cannot be changed in any part.`, checks);
  });
}
