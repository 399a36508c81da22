import { and, equal, not, TRUE } from "../../base/cel/logic.js";
import { binary, type Cel, call, doubleLiteral, literal } from "../../base/cel/tree.js";
import { celDouble } from "../cel/terms.js";
import { operandOf } from "../language/arguments.js";
import { INTEGER, NUMBER } from "../schema/shape.js";
import { apply } from "../tree/build.js";
import type { CallOperator, Row } from "../tree/operator.js";
import { strict } from "./strict.js";

/** In floating point, as in JavaScript. CEL's integers would overflow with an error, and do not mix with fractions. */
function arithmetic(name: string, symbol: string, js: (a: number, b: number) => number): Row {
  return strict({
    name,
    takes: [NUMBER, NUMBER],
    gives: NUMBER,
    js,
    cel: (a, b) => binary(celDouble(a), symbol, celDouble(b)),
  });
}

/** Beyond this, JavaScript's integers are not exact. */
const LARGEST = Number.MAX_SAFE_INTEGER;

function celIsExact(value: Cel): Cel {
  if (value.form === "literal") return literal(Number.isSafeInteger(Number(value.name)));
  const number = celDouble(value);
  return and(
    binary(number, ">=", doubleLiteral(-LARGEST)),
    binary(number, "<=", doubleLiteral(LARGEST)),
    equal(call("double", call("int", number)), number),
  );
}

const celInteger = (value: Cel): Cel =>
  value.form === "literal" ? literal(Math.trunc(Number(value.name))) : call("int", value);

/** It takes any number, since `plus` gives one, and is absent unless both are whole. */
const MODULO: CallOperator = {
  ...strict({
    name: "modulo",
    takes: [NUMBER, NUMBER],
    gives: INTEGER,
    // Adding 0 turns -0 into 0.
    js: (a: number, b: number) =>
      Number.isSafeInteger(a) && Number.isSafeInteger(b) && b !== 0 ? (a % b) + 0 : undefined,
    isDefined: (a, b) =>
      and(celIsExact(a), celIsExact(b), b.form === "literal" ? TRUE : not(equal(celInteger(b), literal(0)))),
    cel: (a, b) => binary(celInteger(a), "%", celInteger(b)),
  }),
  build(value, given, usedBy) {
    const divisor = operandOf(given, usedBy);
    if (typeof given === "number" && (given === 0 || !Number.isSafeInteger(given)))
      throw new Error(`${usedBy} takes an integer other than 0`);
    return apply(MODULO, value, divisor);
  },
};

export const ARITHMETIC: readonly Row[] = [
  arithmetic("plus", "+", (a, b) => a + b),
  arithmetic("minus", "-", (a, b) => a - b),
  arithmetic("times", "*", (a, b) => a * b),
  MODULO,
];
