import { binary } from "../../base/cel/tree.js";
import { celDouble } from "../cel/terms.js";
import { NUMBER } from "../schema/shape.js";
import type { Row } from "../tree/operator.js";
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

export const ARITHMETIC: readonly Row[] = [
  arithmetic("plus", "+", (a, b) => a + b),
  arithmetic("minus", "-", (a, b) => a - b),
  arithmetic("times", "*", (a, b) => a * b),
];
