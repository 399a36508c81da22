import { and, choose, or, TRUE } from "../../base/cel/logic.js";
import { binary, type Cel, call, global, literal, method } from "../../base/cel/tree.js";
import { alwaysPresent, celCondition, demand, expression } from "../expression/build.js";
import { coded } from "../expression/code.js";
import type { Expression, Term } from "../expression/expression.js";
import { celAs, celZero, valueOr } from "../expression/terms.js";
import { hasOnly, isAssignable, typeName } from "../expression/type.js";
import { emptyIsUnset, isEmpty } from "../schema/classify.js";
import { BOOLEAN, type Shape } from "../schema/shape.js";

const NO_TEXT = literal("");

function presenceTest(name: string, shown: Expression, value: Expression): Expression {
  const isField = (value.field ?? value.fieldIfSet) !== undefined;
  return expression({
    type: BOOLEAN,
    source: `${name}(${shown.source})`,
    operands: [value],
    isPresenceTest: true,
    reasons: isField ? { ifFalse: "FieldValueRequired", ifTrue: "FieldValueForbidden" } : {},
    evaluate: coded(({ of }) => `${of(value)} !== undefined`),
    cel: (scope) => alwaysPresent(value.cel(scope).isPresent),
  });
}

export function present(value: Expression): Expression {
  return presenceTest("present", value, value);
}

export function isSet(value: Expression): Expression {
  return presenceTest("isSet", value, ifSet(value));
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

/** The value, but absent where it is empty and so counts as not set. */
export function ifSet(value: Expression): Expression {
  const { field, type } = value;
  if (type.kind !== "scalar" && type.kind !== "list" && type.kind !== "map" && type.kind !== "object")
    return value;
  const canBeUnset = emptyIsUnset(type, field?.slot ?? "property");
  if (value.fieldIfSet || (!canBeUnset && type.kind === "scalar")) return value;
  return expression({
    type,
    source: `ifSet(${value.source})`,
    operands: [value],
    place: value.place,
    fieldIfSet: field,
    collection: value,
    evaluate: coded(({ of, refer, variable }) => {
      const found = variable();
      const test =
        type.kind === "scalar"
          ? `(${found} = ${of(value)}) === ""`
          : `${refer(isEmpty)}(${found} = ${of(value)})`;
      return canBeUnset ? `${test} ? undefined : ${found}` : of(value);
    }),
    cel: (scope) => (canBeUnset ? celIfSet(value.cel(scope), type) : value.cel(scope)),
  });
}

export function orElse(value: Expression, fallback: Expression): Expression {
  const type = isAssignable(value.type, fallback.type) ? fallback.type : value.type;
  demand(fallback, type, `${value.source}.orElse()`);
  return expression({
    // What a schema says of emptiness holds for its field alone.
    type: type.kind === "scalar" ? { kind: "scalar", types: type.types } : type,
    source: `${value.source}.orElse(${fallback.source})`,
    operands: [value, fallback],
    place: value.place,
    evaluate: coded(({ of }) => `${of(value)} ?? ${of(fallback)}`),
    cel(scope) {
      const [a, b] = [value.cel(scope), fallback.cel(scope)];
      return {
        isPresent: or(a.isPresent, b.isPresent),
        value: valueOr(
          type.kind === "scalar" && isAssignable(type, value.type)
            ? a
            : { isPresent: a.isPresent, value: celAs(a.value, value.type, type) },
          celAs(b.value, fallback.type, type),
        ),
      };
    },
  });
}

export function orEmpty(collection: Expression): Expression {
  const { type } = collection;
  if (type.kind !== "list" && type.kind !== "map")
    throw new Error(`${collection.source} is ${typeName(type)}`);
  const empty = type.kind === "list" ? [] : {};
  return expression({
    type,
    source: `${collection.source}.orEmpty()`,
    operands: [collection],
    place: collection.place,
    collection: collection.collection ?? collection,
    evaluate: (frame) => collection.evaluate(frame) ?? empty,
    cel: (scope) => ({ isPresent: TRUE, value: valueOr(collection.cel(scope), celZero(type)) }),
  });
}

/** The value while the condition holds, and absent otherwise. */
export function onlyIf(value: Expression, condition: Expression): Expression {
  demand(condition, BOOLEAN, `${value.source}.onlyIf()`);
  return expression({
    type: value.type,
    source: `${value.source}.onlyIf(${condition.source})`,
    operands: [value, condition],
    place: value.place,
    evaluate: (frame) => (condition.evaluate(frame) === true ? value.evaluate(frame) : undefined),
    cel(scope) {
      const term = value.cel(scope);
      return { isPresent: and(term.isPresent, celCondition(condition, scope)), value: term.value };
    },
  });
}
