import { and, choose, FALSE, or } from "../../base/cel/logic.js";
import {
  binary,
  bind,
  type Cel,
  call,
  doubleLiteral,
  global,
  index,
  list,
  literal,
  method,
} from "../../base/cel/tree.js";
import { compareQuantities, parseQuantity, type Quantity } from "../../base/formats/quantity.js";
import { operandOf } from "../language/arguments.js";
import { isConstant } from "../passes/analyse.js";
import { paramBehind } from "../passes/params.js";
import { toCel } from "../passes/to-cel.js";
import { constantValue } from "../passes/to-js.js";
import type { ScalarShape } from "../schema/shape.js";
import { apply, constant } from "../tree/build.js";
import { bothOf, type CallNode, type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator, Row } from "../tree/operator.js";
import { hasOnly, isAssignable, type ParsedType } from "../tree/type.js";
import { celCompareTo, comparisons } from "./comparison.js";
import { fixedValue, type StrictCel, strict, strictCel, strictJs } from "./strict.js";

const INT_OR_STRING: ScalarShape = { kind: "scalar", types: ["string", "integer"] };
const MAX_FACTOR = 1_000_000;

function celParsing(written: Expression): StrictCel {
  const isText = hasOnly(written.type, "string");
  // A CRD's cost estimate knows no bound for what `string()` gives, so an integer takes another way.
  const mayBeInteger = !isText && !isConstant(written) && isAssignable(written.type, INT_OR_STRING);
  const isInteger = (value: Cel): Cel =>
    mayBeInteger ? binary(call("type", call("dyn", value)), "==", global("int")) : FALSE;
  const text = (value: Cel): Cel => (isText ? value : call(mayBeInteger ? "dyn" : "string", value));
  return {
    isDefined: (value) => or(isInteger(value), call("isQuantity", text(value))),
    cel: (value) =>
      choose(
        isInteger(value),
        method(call("quantity", literal("0")), "add", call("int", value)),
        call("quantity", text(value)),
      ),
  };
}

export const QUANTITY: CallOperator = {
  ...strict({
    name: "quantity",
    isStandalone: true,
    takes: [{ kind: "scalar", types: ["string", "number"] }],
    gives: { kind: "quantity" },
    js: (value: string | number) => parseQuantity(`${value}`),
  }),
  cel: (node, context) => strictCel(node, context, celParsing(firstOf(node))),
};

const thousandthsOf = ({ type }: Expression): number => (type as ParsedType).thousandths ?? 1000;

const isScaled = ({ type }: Expression): boolean => (type as ParsedType).isScaled === true;
const celFloat = (value: Cel, node: Expression): Cel =>
  isScaled(node) ? value : method(value, "asApproximateFloat");

const TIMES_PARAM: CallOperator = {
  kind: "call",
  name: "times",
  methodOf: ({ kind }) => kind === "quantity",
  typeOf: (node) => ({ ...(firstOf(node).type as ParsedType), isScaled: true }),
  js: (node, coder) => strictJs(node, coder, (a, b) => `${coder.refer(product)}(${a}, ${b})`),
  cel: (node, context) =>
    strictCel(node, context, {
      cel: (a, b) => binary(celFloat(a, firstOf(node)), "*", celFloat(b, bothOf(node)[1])),
    }),
};

function product(a: Quantity, b: Quantity): Quantity {
  return { digits: a.digits * b.digits, exponent: a.exponent + b.exponent };
}

/** It changes the quantity's type alone. The comparison that follows does the multiplying. */
const TIMES: CallOperator = {
  kind: "call",
  name: "times",
  methodOf: ({ kind }) => kind === "quantity",
  argumentCount: 1,
  build(value, given, usedBy) {
    const factor = operandOf(given, usedBy);
    return paramBehind(factor)
      ? apply(TIMES_PARAM, value, apply(QUANTITY, factor))
      : apply(TIMES, value, constant(fixedValue(factor, usedBy) as number));
  },
  typeOf(node, usedBy) {
    const factor = constantValue(bothOf(node)[1]);
    const wanted = Number(factor) * thousandthsOf(firstOf(node));
    const thousandths = Math.round(wanted);
    const isExact = typeof factor === "number" && Math.abs(wanted - thousandths) <= 1e-6;
    if (isExact && thousandths >= 1 && wanted <= MAX_FACTOR * 1000)
      return { ...(firstOf(node).type as ParsedType), thousandths };
    throw new Error(
      `${usedBy} takes a number from 0.001 to ${MAX_FACTOR}, with at most three decimal places`,
    );
  },
  js: (node, coder) => coder.of(firstOf(node)),
  cel: (node, context) => toCel(firstOf(node), context),
};

const divisorOf = (a: number, b: number): number => (b === 0 ? a : divisorOf(b, a % b));

/** The smallest whole numbers by which to multiply the two sides of a comparison. */
function factorsOf(node: CallNode): [number, number] {
  const [a, b] = bothOf(node).map(thousandthsOf) as [number, number];
  return [a / divisorOf(a, b), b / divisorOf(a, b)];
}

function multiple(value: Quantity, factor: number): Quantity {
  return factor === 1 ? value : { digits: value.digits * BigInt(factor), exponent: value.exponent };
}

/** CEL can only add quantities, so this doubles and adds. */
function celMultiple(value: Cel, factor: number): Cel {
  if (factor === 1) return value;
  if (factor % 2 === 1 || factor === 2) return method(celMultiple(value, factor - 1), "add", value);
  return bind("half", celMultiple(value, factor / 2), (half) => method(half, "add", half));
}

/** Doubles that agree in 14 digits count as equal. Otherwise 2.1 would be more than 3 times 0.7. */
function celRoughComparison(a: Cel, symbol: string, b: Cel): Cel {
  return bind("sides", list(a, b), (sides) => {
    const [x, y] = [0, 1].map((at) => index(sides, literal(at))) as [Cel, Cel];
    const share = binary(binary(x, "-", y), "/", y);
    const isClose = and(binary(share, "<", doubleLiteral(1e-14)), binary(share, ">", doubleLiteral(-1e-14)));
    return binary(x, symbol, choose(isClose, x, y));
  });
}

export const QUANTITIES: readonly Row[] = [
  QUANTITY,
  TIMES,
  ...comparisons({
    kind: "quantity",
    parser: QUANTITY,
    js(node) {
      const [left, right] = factorsOf(node);
      return (a: Quantity, b: Quantity) => compareQuantities(multiple(a, left), multiple(b, right));
    },
    cel(a, symbol, b, node) {
      const [left, right] = factorsOf(node);
      const [first, second] = bothOf(node);
      const times = (value: Cel, factor: number): Cel =>
        factor === 1 ? value : binary(value, "*", doubleLiteral(factor));
      if (isScaled(first) || isScaled(second))
        return celRoughComparison(times(celFloat(a, first), left), symbol, times(celFloat(b, second), right));
      return celCompareTo(celMultiple(a, left), symbol, celMultiple(b, right));
    },
  }),
];
