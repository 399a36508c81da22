import { isSameJson } from "../../base/json/values.js";
import { quote, showValue } from "../../base/text/printing.js";
import { alwaysPresent } from "../cel/terms.js";
import type { Check } from "../checks/check.js";
import { type CheckDefinition, expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import type { Frame } from "../js/frame.js";
import { setValueOf } from "../js/set-value.js";
import { fieldOf, isExpression, listOf, refuseMore, refuseUnknownOptions } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { not, or } from "../operators/logic.js";
import { ifSet, isSet } from "../operators/presence.js";
import { fieldsIn } from "../passes/analyse.js";
import { idOf } from "../passes/identity.js";
import { revealsSecret } from "../passes/secrecy.js";
import { toCel } from "../passes/to-cel.js";
import { wordsOf } from "../passes/to-words.js";
import { declared } from "../ratchet/behind.js";
import { celSame } from "../ratchet/cel-same-values.js";
import { MISTYPED } from "../schema/classify.js";
import { normalize } from "../schema/normalize.js";
import { BOOLEAN, type Shape } from "../schema/shape.js";
import { apply, old } from "../tree/build.js";
import { type CallNode, type Expression, type FieldNode, firstOf } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { mention } from "./wording.js";

/** Long enough for any object's name to be copied from the message. */
const MAX_VALUE_TO_PUT_BACK = 253;

export interface ImmutableOptions {
  /** The fields are free until this one has been set. */
  readonly once?: Selected;
  /** Groups of the fields. While no field of a group is set, an update may fill the group in. */
  readonly mayFill?: readonly (readonly Selected[])[];
  /** Confirms that of an object, only the fields in the schema are meant. `frozen` guards all of them. */
  readonly declaredOnly?: boolean;
}

/** The message must never say "is immutable": Flux answers those words by deleting the object. */
export function changeCheck(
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
    ...(!revealsSecret(field) && { describe }),
    ...more,
  });
}

function declaredValue(field: FieldNode, frame: Frame): unknown {
  return normalize(setValueOf(field, frame.values[field.root.slot]), field.type);
}

const fieldIn = (node: CallNode): FieldNode => fieldsIn([node])[0] as FieldNode;

/** Compares what the schema declares of a field, now and before. A value that was mistyped may be corrected. */
const KEEPS_DECLARED: CallOperator = {
  kind: "call",
  name: "immutable",
  typeOf: () => BOOLEAN,
  js(node, coder) {
    const field = fieldIn(node);
    function isAlike(frame: Frame): boolean {
      const [now, stored] = [declaredValue(field, frame), declaredValue(field, frame.old as Frame)];
      return now === MISTYPED || stored === MISTYPED || isSameJson(now, stored);
    }
    return `${coder.of(field)} === ${coder.of(old(field))} || ${coder.call(isAlike)}`;
  },
  cel: (node, context) => alwaysPresent(celSame(declared(fieldIn(node)), context, context.old, "exact")),
};

/** Its operand is the same test as an expression, which would take a stored value of the wrong type for one that was not set. */
const WERE_UNSET: CallOperator = {
  kind: "call",
  name: "wereUnset",
  typeOf: () => BOOLEAN,
  js(node, coder) {
    const fields = fieldsIn([node]);
    return coder.call(({ old: before }) =>
      fields.every((field) => setValueOf(field, before?.values[field.root.slot]) === undefined),
    );
  },
  cel: (node, context) => toCel(firstOf(node), context),
  toleratesWrongTypes: true,
};

const nowAndBefore = (field: FieldNode): Expression[] => [ifSet(field), old(ifSet(field))];

function wereUnset(fields: readonly FieldNode[]): Expression {
  return apply(WERE_UNSET, not(old(or(...fields.map(isSet)))));
}

function holdsObject(shape: Shape): boolean {
  return shape.kind === "object" ? !shape.isAny : shape.kind !== "scalar" && holdsObject(shape.item);
}

function hasField(fields: readonly FieldNode[], field: FieldNode): boolean {
  return fields.some((one) => idOf(one) === idOf(field));
}

function noticesOn(field: FieldNode): string[] {
  if (!holdsObject(field.type)) return [];
  return [
    `immutable(${wordsOf(field)}) compares only the fields that the schema declares. Use frozen() to guard all of it, or confirm with { declaredOnly: true }`,
  ];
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
    const stray = groups.flat().find((field) => !hasField(all, field));
    if (stray) throw new Error(`${wordsOf(stray)} is in mayFill, but not among the immutable fields`);

    const checks = all.map((field) => {
      const group = groups.find((members) => hasField(members, field));
      const exceptions = [once && [once], group].flatMap((members) => (members ? wereUnset(members) : []));
      const notices = options.declaredOnly ? [] : noticesOn(field);
      const isKept = apply(KEEPS_DECLARED, ...nowAndBefore(field));
      return changeCheck(field, or(isKept, ...exceptions), (before) => declaredValue(field, before), {
        notices,
        alsoReads: once ? nowAndBefore(once) : [],
        needsChange: true,
      });
    });
    return ruleOf(
      `${mention(all)} cannot be changed${once ? ` once ${mention([once])} is set` : ""}.`,
      checks,
    );
  });
}
