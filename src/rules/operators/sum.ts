// Sums of integers and of quantities. Both are exact, so neither depends on the order in which CEL walks a map.
import { and, choose, concat, not, or, TRUE } from "../../base/cel/logic.js";
import { binary, bind, type Cel, call, doubleLiteral, literal, method } from "../../base/cel/tree.js";
import { compareQuantities, type Quantity } from "../../base/formats/quantity.js";
import type { Iteration } from "../cel/context.js";
import { celDouble, celZero, valueOr } from "../cel/terms.js";
import type { Walker } from "../js/walk.js";
import { toCel } from "../passes/to-cel.js";
import { type Compiled, toJs } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { INTEGER, NUMBER } from "../schema/shape.js";
import { childrenOf, type Expression, type LoopNode } from "../tree/nodes.js";
import type { LoopOperator } from "../tree/operator.js";
import { isAssignable, type ParsedType, typeName } from "../tree/type.js";
import { fold, total } from "./collections.js";

const NANO_DIGITS = 9;
const NANOS = 10 ** NANO_DIGITS;
/** CEL adds the quantities as integers, which larger ones would overflow. */
const TOO_LARGE = { text: "1P", digits: 1n, exponent: 15 };

const isQuantity = ({ type }: Expression): boolean => type.kind === "quantity";

/** What a quantity was made of. If that is present and the quantity is not, it did not parse. */
function sourceOf(quantity: Expression): Expression {
  if (quantity.kind === "old") return { ...quantity, operand: sourceOf(quantity.operand) };
  const source = childrenOf(quantity)[0] as Expression;
  return isQuantity(source) ? sourceOf(source) : source;
}

function nanosOf(quantity: Quantity | undefined): bigint | undefined {
  if (quantity === undefined) return undefined;
  const { digits, exponent } = quantity;
  if (digits === 0n) return 0n;
  const isSmall = compareQuantities({ digits: digits < 0n ? -digits : digits, exponent }, TOO_LARGE) < 0;
  return isSmall ? digits * 10n ** BigInt(exponent + NANO_DIGITS) : undefined;
}

function quantityTotal(walker: Walker, term: Compiled, { body }: LoopNode): Compiled {
  const sourceAt = toJs(sourceOf(body));
  return (frame) => {
    let digits = 0n;
    const isSpoilt = walker.some(frame, () => {
      const nanos = sourceAt(frame) === undefined ? 0n : nanosOf(term(frame) as Quantity | undefined);
      digits += nanos ?? 0n;
      return nanos === undefined;
    });
    return isSpoilt ? undefined : { digits, exponent: -NANO_DIGITS };
  };
}

const quantityOf = (text: string): Cel => call("quantity", literal(text));

function celAllFit({ guard, call: macro, inner }: Iteration, { body }: LoopNode): Cel {
  const { isPresent, value } = toCel(body, inner);
  const fits = and(
    isPresent,
    method(value, "isLessThan", quantityOf(TOO_LARGE.text)),
    method(value, "isGreaterThan", quantityOf(`-${TOO_LARGE.text}`)),
  );
  return or(not(guard), macro("all", or(not(toCel(sourceOf(body), inner).isPresent), fits)));
}

/** Written digit by digit, since a CRD's cost estimate knows no bound for what `string()` gives. */
function celFraction(nanos: Cel): Cel {
  const digits = Array.from({ length: NANO_DIGITS }, (_, at) => {
    const digit = binary(binary(nanos, "/", literal(10 ** (NANO_DIGITS - at - 1))), "%", literal(10));
    return method(literal("0123456789"), "substring", digit, binary(digit, "+", literal(1)));
  });
  return call("quantity", concat([literal("0."), ...digits]));
}

/** CEL can sum only numbers. So each quantity is split into an integer just below it, and the nanos that remain. */
function celQuantityTotal({ guard, call: macro, inner }: Iteration, { body }: LoopNode): Cel {
  const { isPresent, value } = toCel(body, inner);
  const approximately = (quantity: Cel): Cel => method(quantity, "asApproximateFloat");
  const whole = binary(call("int", approximately(value)), "-", literal(2));
  const rest = approximately(method(method(quantityOf("0"), "add", value), "sub", whole));
  const nanos = call("int", binary(binary(rest, "*", doubleLiteral(NANOS)), "+", doubleLiteral(0.5)));
  const sumOf = (term: Cel): Cel => method(macro("map", choose(isPresent, term, literal(0))), "sum");
  const sum = bind("nanos", sumOf(nanos), (all) =>
    method(celFraction(all), "add", binary(sumOf(whole), "+", binary(all, "/", literal(NANOS)))),
  );
  return inner.share("sum", choose(guard, sum, quantityOf("0")));
}

function celIntegerTotal({ guard, call: macro, inner }: Iteration, { body }: LoopNode): Cel {
  const terms = macro("map", celDouble(valueOr(toCel(body, inner), literal(0))));
  return choose(guard, celDouble(method(terms, "sum")), celZero(NUMBER));
}

/** A term that is absent counts as 0. A quantity that does not parse, or is too large, leaves no sum. */
export const SUM: LoopOperator = fold({
  name: "sum",
  typeOf({ body }, usedBy) {
    if ((body.type as ParsedType).isScaled)
      throw new Error(`${usedBy} cannot add ${wordsOf(body)}: multiply the sum by the parameter`);
    if (isQuantity(body)) return body.type;
    if (isAssignable(body.type, INTEGER)) return NUMBER;
    throw new Error(
      `${usedBy} takes an integer or a quantity, and ${wordsOf(body)} is ${typeName(body.type)}`,
    );
  },
  js: (walker, term, node) => (isQuantity(node) ? quantityTotal(walker, term, node) : total(walker, term)),
  cel: (iteration, node) => (isQuantity(node) ? celQuantityTotal : celIntegerTotal)(iteration, node),
  isDefined: (iteration, node) => (isQuantity(node) ? celAllFit(iteration, node) : TRUE),
});
