import { choose, FALSE, or } from "../../base/cel/logic.js";
import {
  binary,
  type Cel,
  call,
  global,
  index,
  list,
  literal,
  local,
  loop,
  method,
} from "../../base/cel/tree.js";
import { parseQuantity, type Quantity } from "../../base/formats/quantity.js";
import { demand, fixedValue, isConstant, operator } from "../expression/build.js";
import type { Expression } from "../expression/expression.js";
import { hasOnly, isAssignable, type ParsedType } from "../expression/type.js";
import type { ScalarShape } from "../schema/shape.js";
import { compare, type Relation } from "./comparison.js";

const QUANTITY: ParsedType = { kind: "quantity" };
const INT_OR_STRING: ScalarShape = { kind: "scalar", types: ["string", "integer"] };
const MAX_FACTOR = 1_000_000;

export function quantity(...operands: readonly Expression[]): Expression {
  const [written] = operands;
  const isText = written !== undefined && hasOnly(written.type, "string");
  // A CRD's cost estimate knows no bound for what `string()` gives, so an integer takes another way.
  const mayBeInteger =
    written !== undefined && !isText && !isConstant(written) && isAssignable(written.type, INT_OR_STRING);
  const isInteger = (value: Cel): Cel =>
    mayBeInteger ? binary(call("type", call("dyn", value)), "==", global("int")) : FALSE;
  const text = (value: Cel): Cel => (isText ? value : call(mayBeInteger ? "dyn" : "string", value));
  return operator({
    name: "quantity",
    isMethod: false,
    takes: [{ kind: "scalar", types: ["string", "number"] }],
    gives: QUANTITY,
    js: (value: string | number) => parseQuantity(`${value}`),
    isDefined: (value) => or(isInteger(value), call("isQuantity", text(value))),
    cel: (value) =>
      choose(
        isInteger(value),
        method(call("quantity", literal("0")), "add", call("int", value)),
        call("quantity", text(value)),
      ),
  })(...operands);
}

/** CEL can only add quantities, so this doubles and adds. */
function celMultiple(value: Cel, factor: number): Cel {
  if (factor === 1) return value;
  if (factor % 2 === 1 || factor === 2) return method(celMultiple(value, factor - 1), "add", value);
  const half = local("half");
  return index(
    loop(list(celMultiple(value, factor / 2)), "map", [half], method(half, "add", half)),
    literal(0),
  );
}

function multiple(value: Expression, factor: number): Expression {
  if (factor === 1) return value;
  return operator({
    name: "times",
    takes: [QUANTITY],
    gives: QUANTITY,
    js: ({ digits, exponent }: Quantity): Quantity => ({ digits: digits * BigInt(factor), exponent }),
    cel: (one) => celMultiple(one, factor),
  })(value);
}

const divisorOf = (a: number, b: number): number => (b === 0 ? a : divisorOf(b, a % b));

const thousandthsOf = ({ type }: Expression): number => (type as ParsedType).thousandths ?? 1000;

export function timesQuantity(value: Expression, given: Expression): Expression {
  const usedBy = `${value.source}.times()`;
  const factor = fixedValue(given, usedBy);
  const wanted = Number(factor) * thousandthsOf(value);
  const thousandths = Math.round(wanted);
  if (
    typeof factor !== "number" ||
    Math.abs(wanted - thousandths) > 1e-6 ||
    thousandths < 1 ||
    wanted > MAX_FACTOR * 1000
  )
    throw new Error(
      `${usedBy} takes a number from 0.001 to ${MAX_FACTOR}, with at most three decimal places`,
    );
  return { ...value, source: `${value.source}.times(${factor})`, type: { ...QUANTITY, thousandths } };
}

export function compareQuantity(name: Relation, a: Expression, b: Expression): Expression {
  demand(b, QUANTITY, `${a.source}.${name}()`);
  const divisor = divisorOf(thousandthsOf(a), thousandthsOf(b));
  const test = compare(
    name,
    multiple(a, thousandthsOf(a) / divisor),
    multiple(b, thousandthsOf(b) / divisor),
  );
  return { ...test, source: `${a.source}.${name}(${b.source})` };
}
