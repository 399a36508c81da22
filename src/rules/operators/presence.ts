// Operators about values that may be absent.
import { and, choose, or, TRUE } from "../../base/cel/logic.js";
import { binary, type Cel, call, global, literal, method } from "../../base/cel/tree.js";
import { alwaysPresent, celAs, celZero, type Term, valueOr } from "../cel/terms.js";
import { conditionOf } from "../language/arguments.js";
import { celCondition, toCel } from "../passes/to-cel.js";
import { wordsOf } from "../passes/to-words.js";
import { emptyIsUnset, isEmpty } from "../schema/classify.js";
import { BOOLEAN, type Shape } from "../schema/shape.js";
import { apply, applyToItems, demand } from "../tree/build.js";
import { asField, asFieldIfSet, bareCollection, itemOf, positionOf } from "../tree/inspect.js";
import { bothOf, type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator, Row } from "../tree/operator.js";
import { hasOnly, isAssignable, isCollection, isPlainList, isScalar, isShape } from "../tree/type.js";
import { MAP } from "./collections.js";

const NO_TEXT = literal("");

const PRESENT: CallOperator = {
  kind: "call",
  name: "present",
  typeOf: () => BOOLEAN,
  js: (node, coder) => `${coder.of(firstOf(node))} !== undefined`,
  cel: (node, context) => alwaysPresent(toCel(firstOf(node), context).isPresent),
  reasons: (node) =>
    (asField(firstOf(node)) ?? asFieldIfSet(firstOf(node)))
      ? { ifFalse: "FieldValueRequired", ifTrue: "FieldValueForbidden" }
      : {},
};

function canBeUnset(value: Expression): boolean {
  const field = asField(value);
  return emptyIsUnset(value.type as Shape, field ? positionOf(field) : "property");
}

function celIfSet(term: Term, shape: Shape): Term {
  const { isPresent, value, equals, or: read, isNeverNull } = term;
  const size = (): Cel => call("size", shape.kind === "object" ? call("dyn", value) : value);
  const isText = hasOnly(shape, "string");
  if (isText && read && isNeverNull)
    return { isPresent: binary(read(NO_TEXT), "!=", NO_TEXT), value, comparable: read(NO_TEXT) };
  const isFilled = shape.kind === "scalar" ? binary(value, "!=", NO_TEXT) : binary(size(), "!=", literal(0));
  const set = { isPresent: and(isPresent, isFilled), value, equals };
  // `null` and all that is empty are zero values. So is 0, which rules this out for a field that may be a number.
  if (read && (isText || shape.kind !== "scalar"))
    return { ...set, comparable: method(global("optional"), "ofNonZeroValue", read(celZero(shape))) };
  return isText ? { ...set, comparable: choose(isPresent, value, NO_TEXT) } : set;
}

const IF_SET: CallOperator = {
  kind: "call",
  name: "ifSet",
  typeOf: (node) => firstOf(node).type,
  js(node, coder) {
    const [value, found] = [firstOf(node), coder.variable()];
    if (!canBeUnset(value)) return coder.of(value);
    const read = `(${found} = ${coder.of(value)})`;
    return `${isScalar(value.type) ? `${read} === ""` : coder.refer(isEmpty) + read} ? undefined : ${found}`;
  },
  cel(node, context) {
    const term = toCel(firstOf(node), context);
    return canBeUnset(firstOf(node)) ? celIfSet(term, node.type as Shape) : term;
  },
};

const OR_ELSE: CallOperator = {
  kind: "call",
  name: "orElse",
  methodOf: isScalar,
  argumentCount: 1,
  typeOf(node, usedBy) {
    const [value, fallback] = bothOf(node);
    const type = isAssignable(value.type, fallback.type) ? fallback.type : value.type;
    demand(fallback, type, usedBy);
    // A schema's `emptyIsSet` holds for its field alone, and not for values that are made of it.
    return type.kind === "scalar" ? { kind: "scalar", types: type.types } : type;
  },
  js: ({ operands }, coder) => operands.map((operand) => coder.of(operand)).join(" ?? "),
  cel(node, context) {
    const [{ type }, [value, fallback]] = [node, bothOf(node)];
    const [a, b] = [toCel(value, context), toCel(fallback, context)];
    return {
      isPresent: or(a.isPresent, b.isPresent),
      value: valueOr(
        isAssignable(type, value.type)
          ? a
          : { isPresent: a.isPresent, value: celAs(a.value, value.type, type) },
        celAs(b.value, fallback.type, type),
      ),
    };
  },
};

const OR_EMPTY: CallOperator = {
  kind: "call",
  name: "orEmpty",
  methodOf: isCollection,
  typeOf: (node) => firstOf(node).type,
  js: (node, coder) => `${coder.of(firstOf(node))} ?? ${coder.refer(node.type.kind === "list" ? [] : {})}`,
  cel: (node, context) => ({
    isPresent: TRUE,
    value: valueOr(toCel(firstOf(node), context), celZero(node.type as Shape)),
  }),
};

/** The value while the condition holds, and absent otherwise. */
const ONLY_IF: CallOperator = {
  kind: "call",
  name: "onlyIf",
  methodOf: (type) => isScalar(type) || isPlainList(type),
  argumentCount: 1,
  build(target, condition, usedBy) {
    // A stored list goes through `map`, which deals with its `null` items.
    const isStoredList = !isScalar(target.type) && asField(bareCollection(target)) !== undefined;
    const value = isStoredList ? applyToItems(MAP, target, itemOf) : target;
    return apply(ONLY_IF, value, conditionOf(condition, usedBy));
  },
  typeOf: (node) => firstOf(node).type,
  js(node, coder) {
    const [value, condition] = bothOf(node);
    return `${coder.of(condition)} === true ? ${coder.of(value)} : undefined`;
  },
  cel(node, context) {
    const [value, condition] = bothOf(node);
    const term = toCel(value, context);
    return { isPresent: and(term.isPresent, celCondition(condition, context)), value: term.value };
  },
};

export const PRESENCE: readonly Row[] = [PRESENT, IF_SET, OR_ELSE, OR_EMPTY, ONLY_IF];

export function present(value: Expression): Expression {
  return apply(PRESENT, value);
}

/** `a` where the condition holds and `a` is present, and otherwise `b`. */
export function choice(condition: Expression, a: Expression, b: Expression): Expression {
  return apply(OR_ELSE, apply(ONLY_IF, a, condition), b);
}

export function orEmpty(collection: Expression): Expression {
  return apply(OR_EMPTY, collection);
}

/** The value, but absent where it is empty and so counts as not set. */
export function ifSet(value: Expression): Expression {
  const changesNothing =
    !isShape(value.type) || asFieldIfSet(value) !== undefined || (isScalar(value.type) && !canBeUnset(value));
  return changesNothing ? value : apply(IF_SET, value);
}

export function isSet(value: Expression): Expression {
  return { ...apply(PRESENT, ifSet(value)), spelling: `isSet(${wordsOf(value)})` };
}
