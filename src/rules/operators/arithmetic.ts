import { binary } from "../../base/cel/tree.js";
import { type Operator, operator } from "../expression/build.js";
import { celDouble } from "../expression/terms.js";
import { NUMBER } from "../schema/shape.js";

/** In floating point, as in JavaScript. CEL's integers would overflow with an error, and do not mix with fractions. */
function arithmetic(name: string, symbol: string, js: (a: number, b: number) => number): Operator {
  return operator({
    name,
    takes: [NUMBER, NUMBER],
    gives: NUMBER,
    js,
    cel: (a, b) => binary(celDouble(a), symbol, celDouble(b)),
  });
}

export const plus: Operator = arithmetic("plus", "+", (a, b) => a + b);
export const minus: Operator = arithmetic("minus", "-", (a, b) => a - b);
export const times: Operator = arithmetic("times", "*", (a, b) => a * b);
