import { NULL } from "../../base/cel/logic.js";
import { binary, type Cel, call, literal, method } from "../../base/cel/tree.js";
import { alwaysPresent, celAs } from "../cel/terms.js";
import { isConstant } from "../passes/analyse.js";
import { toCel } from "../passes/to-cel.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN, NUMBER } from "../schema/shape.js";
import { apply } from "../tree/build.js";
import { asField } from "../tree/inspect.js";
import { bothOf, type CallNode, type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator, Reasons, Row } from "../tree/operator.js";
import { isAssignable, isScalar, type Type, typeName } from "../tree/type.js";
import { strictCel, strictJs } from "./strict.js";

const SYMBOLS = { eq: "==", notEq: "!=", below: "<", atMost: "<=", atLeast: ">=", above: ">" } as const;

type Relation = keyof typeof SYMBOLS;

const isEquality = (name: Relation): boolean => name === "eq" || name === "notEq";

/** How the values of one type are compared. */
export interface Ordering {
  readonly kind: Type["kind"];
  readonly parser?: CallOperator;
  /** Gives a function whose result is below, at or above 0. Without it, JavaScript's own operators will do. */
  js?(node: CallNode): (a: never, b: never) => number;
  cel(a: Cel, symbol: string, b: Cel, node: CallNode): Cel;
}

export function celCompareTo(a: Cel, symbol: string, b: Cel): Cel {
  return binary(method(a, "compareTo", b), symbol, literal(0));
}

/** The type that holds both values. */
export function commonType(a: Expression, b: Expression, usedBy: string): Type {
  if (isAssignable(b.type, a.type)) return a.type;
  if (isAssignable(a.type, b.type)) return b.type;
  throw new Error(`${usedBy} takes ${typeName(a.type)}, and ${wordsOf(b)} is ${typeName(b.type)}`);
}

/** Kubernetes has reasons of its own for a text that is too long and a list that has too many items. */
function reasonsOfLimit(node: CallNode): Reasons {
  const size = firstOf(node);
  if (!("operator" in size) || size.operator.name !== "size") return {};
  return { ifFalse: size.kind === "loop" ? "FieldValueTooMany" : "FieldValueTooLong" };
}

function comparison(name: Relation, ordering: Ordering): CallOperator {
  const symbol = SYMBOLS[name];
  const jsSymbol = isEquality(name) ? `${symbol}=` : symbol;
  const compares = (type: Type): boolean =>
    type.kind === ordering.kind && (isEquality(name) || !isScalar(type) || isAssignable(type, NUMBER));
  return {
    kind: "call",
    name,
    methodOf: compares,
    argumentCount: 1,
    parser: ordering.parser,
    typeOf(node, usedBy) {
      const [a, b] = bothOf(node);
      if (compares(commonType(a, b, usedBy))) return BOOLEAN;
      throw new Error(`${wordsOf(a)} is ${typeName(a.type)}, which ${name}() cannot compare`);
    },
    js: (node, coder) =>
      strictJs(node, coder, (a, b) =>
        ordering.js ? `${coder.refer(ordering.js(node))}(${a}, ${b}) ${jsSymbol} 0` : `${a} ${jsSymbol} ${b}`,
      ),
    cel(node, context) {
      const [a, b] = bothOf(node);
      // An absent field reads as `null`, which equals no constant, so it needs no guard.
      const orNull =
        name === "eq" && asField(a) && isConstant(b) && toCel(a, context).or?.(call("dyn", NULL));
      if (orNull) return alwaysPresent(binary(orNull, "==", toCel(b, context).value));
      const type = commonType(a, b, name);
      return strictCel(node, context, {
        cel: (x, y) => ordering.cel(celAs(x, a.type, type), symbol, celAs(y, b.type, type), node),
      });
    },
    ...((name === "atMost" || name === "below") && { reasons: reasonsOfLimit }),
  };
}

/** `eq`, `notEq`, `below`, `atMost`, `atLeast` and `above`. */
export function comparisons(ordering: Ordering): Row[] {
  return (Object.keys(SYMBOLS) as Relation[]).map((name) => comparison(name, ordering));
}

const PLAIN: Ordering = { kind: "scalar", cel: binary };
const EQ = comparison("eq", PLAIN);

export const COMPARISONS: readonly Row[] = comparisons(PLAIN);

export function eq(a: Expression, b: Expression): Expression {
  return apply(EQ, a, b);
}
