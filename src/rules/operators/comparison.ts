import { and, NULL } from "../../base/cel/logic.js";
import { binary, type Cel, call, list, literal, method } from "../../base/cel/tree.js";
import { compareQuantities } from "../../base/formats/quantity.js";
import { compareSemvers } from "../../base/formats/semver.js";
import { alwaysPresent, constantValue, expression, isConstant, operator } from "../expression/build.js";
import { coded } from "../expression/code.js";
import type { Expression } from "../expression/expression.js";
import { celAs } from "../expression/terms.js";
import { isAssignable, type Type, typeName } from "../expression/type.js";
import { BOOLEAN, NUMBER } from "../schema/shape.js";

export const RELATIONS = {
  eq: { symbol: "==", holds: (order: number): boolean => order === 0 },
  notEq: { symbol: "!=", holds: (order: number): boolean => order !== 0 },
  below: { symbol: "<", holds: (order: number): boolean => order < 0 },
  atMost: { symbol: "<=", holds: (order: number): boolean => order <= 0 },
  atLeast: { symbol: ">=", holds: (order: number): boolean => order >= 0 },
  above: { symbol: ">", holds: (order: number): boolean => order > 0 },
} as const;

export type Relation = keyof typeof RELATIONS;

interface Ordering {
  js(a: never, b: never): number;
  cel(a: Cel, symbol: string, b: Cel): Cel;
}

const PLAIN: Ordering = { js: (a: number, b: number) => (a === b ? 0 : a < b ? -1 : 1), cel: binary };
const byCompareTo: Ordering["cel"] = (a, symbol, b) => binary(method(a, "compareTo", b), symbol, literal(0));

const ORDERINGS: Readonly<Partial<Record<Type["kind"], Ordering>>> = {
  scalar: PLAIN,
  duration: PLAIN,
  quantity: { js: compareQuantities, cel: byCompareTo },
  version: { js: compareSemvers, cel: byCompareTo },
};

/** The type that holds both values. */
export function commonType(a: Expression, b: Expression, usedBy: string): Type {
  if (isAssignable(b.type, a.type)) return a.type;
  if (isAssignable(a.type, b.type)) return b.type;
  throw new Error(`${usedBy} takes ${typeName(a.type)}, and ${b.source} is ${typeName(b.type)}`);
}

export function compare(name: Relation, a: Expression, b: Expression): Expression {
  const isEquality = name === "eq" || name === "notEq";
  const type = commonType(a, b, `${a.source}.${name}()`);
  const ordering = ORDERINGS[type.kind];
  if (ordering === undefined || (!isEquality && type.kind === "scalar" && !isAssignable(type, NUMBER)))
    throw new Error(`${a.source} is ${typeName(a.type)}, which ${name}() cannot compare`);
  const { symbol, holds } = RELATIONS[name];
  const test = operator({
    name,
    takes: [type, type],
    gives: BOOLEAN,
    js: (x: never, y: never) => holds(ordering.js(x, y)),
    inline: ordering === PLAIN ? (x, y) => `${x} ${isEquality ? `${symbol}=` : symbol} ${y}` : undefined,
    cel: (x, y) => ordering.cel(celAs(x, a.type, type), symbol, celAs(y, b.type, type)),
  })(a, b);
  if (name === "atMost" || name === "below") return { ...test, reasons: { ifFalse: a.ifTooLarge } };
  if (name !== "eq" || !a.field || !isConstant(b)) return test;
  return {
    ...test,
    // An absent field reads as `null`, which equals no constant, so it needs no guard.
    cel(scope) {
      const { or } = a.cel(scope);
      return or ? alwaysPresent(binary(or(call("dyn", NULL)), "==", b.cel(scope).value)) : test.cel(scope);
    },
  };
}

/** Whether a value is one of some constants. */
export function isAmong(value: Expression, choices: readonly Expression[], usedBy: string): Expression {
  const types = choices.map((choice) => commonType(value, choice, usedBy));
  const type = types.find((one) => one !== value.type) ?? value.type;
  const values = new Set(choices.map(constantValue));
  return expression({
    type: BOOLEAN,
    source: `${value.source}.in([${choices.map(({ source }) => source).join(", ")}])`,
    operands: [value],
    reasons: { ifFalse: "FieldValueNotSupported" },
    evaluate: coded(({ of, refer }) => `${refer(values)}.has(${of(value)})`),
    cel(scope) {
      const term = value.cel(scope);
      const items = choices.map((choice) => celAs(choice.cel(scope).value, choice.type, type));
      return alwaysPresent(
        and(term.isPresent, binary(celAs(term.value, value.type, type), "in", list(...items))),
      );
    },
  });
}
