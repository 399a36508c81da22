// Most operators need all of their operands. If one is absent, a test is false and any other result is absent.
import { and, TRUE } from "../../base/cel/logic.js";
import type { Cel } from "../../base/cel/tree.js";
import { showValue } from "../../base/text/printing.js";
import type { CelContext } from "../cel/context.js";
import { alwaysPresent, type Term } from "../cel/terms.js";
import { isConstant } from "../passes/analyse.js";
import { toCel } from "../passes/to-cel.js";
import { type Coder, constantValue } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN, TEXT } from "../schema/shape.js";
import { demand } from "../tree/build.js";
import type { CallNode, Expression } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { isAssignable, type Type, typeName } from "../tree/type.js";

/** One call on a longer text may take as long as many items of a loop, so it looks at the budget's clock. */
const LONG_TEXT = 4096;

/** Both functions get the values of operands that are present. */
export interface StrictCel {
  cel(first: Cel, second: Cel, third: Cel): Cel;
  /** For an operator that may have no result, as a parser may. */
  isDefined?(first: Cel, second: Cel, third: Cel): Cel;
}

interface StrictDefinition extends Partial<StrictCel>, Pick<CallOperator, "methodOf" | "parser" | "words"> {
  readonly name: string;
  /** It is written `name(a)`. Otherwise it is a method of every value that fits its first operand. */
  readonly isStandalone?: boolean;
  readonly takes: readonly [Type, ...Type[]];
  readonly gives: Type;
  /** Gets no absent value, and gives `undefined` exactly where `isDefined` is false. */
  js(first: never, second: never, third: never): unknown;
}

/** `write` gives the code for operands that are all present, from the names of their variables. */
export function strictJs(
  node: CallNode,
  coder: Coder,
  write: (first: string, second: string) => string,
): string {
  const values = node.operands.map((operand) => ({ operand, name: coder.variable() }));
  const isAbsent = values.map(({ operand, name }) => `(${name} = ${coder.of(operand)}) === undefined`);
  const looks = values
    .filter(({ operand }) => isAssignable(TEXT, operand.type) && !isConstant(operand))
    .map(({ name }) => `${name}.length > ${LONG_TEXT} && ${coder.frame}.budget.lookAtClock()`);
  const result = write(...(values.map(({ name }) => name) as [string, string]));
  return `${isAbsent.join(" || ")} ? ${node.type === BOOLEAN ? false : undefined} : (${[...looks, result]})`;
}

export function strictCel(node: CallNode, context: CelContext, { cel, isDefined }: StrictCel): Term {
  const terms = node.operands.map((operand) => toCel(operand, context));
  const values = terms.map(({ value }) => value) as [Cel, Cel, Cel];
  const defined = isDefined && !isConstant(node) ? isDefined(...values) : TRUE;
  const isPresent = and(...terms.map((term) => term.isPresent), defined);
  return node.type === BOOLEAN
    ? alwaysPresent(and(isPresent, cel(...values)))
    : { isPresent, value: cel(...values) };
}

export function strict(definition: StrictDefinition): CallOperator {
  const { name, isStandalone, takes, gives, js, cel, isDefined, parser, words } = definition;

  /** A constant, such as `quantity("1Gi")`, is worked out at load. */
  function fold(operands: readonly Expression[]): unknown {
    const values = operands.map(constantValue) as [never, never, never];
    const result = values.includes(undefined as never) ? undefined : js(...values);
    if (result === undefined) throw new Error(`${showValue(values[0])} is not ${typeName(gives)}`);
    return result;
  }

  return {
    kind: "call",
    name,
    methodOf: isStandalone ? undefined : (definition.methodOf ?? ((type) => isAssignable(type, takes[0]))),
    argumentCount: takes.length - 1,
    parser,
    words,
    typeOf({ operands }, usedBy) {
      for (const [at, wanted] of takes.entries()) demand(operands[at] as Expression, wanted, usedBy);
      if (operands.every(isConstant)) fold(operands);
      return gives;
    },
    js: (node, coder) =>
      isConstant(node)
        ? coder.refer(fold(node.operands))
        : strictJs(node, coder, (...names) => `${coder.refer(js)}(${names})`),
    cel: cel && ((node, context) => strictCel(node, context, { cel, isDefined })),
  };
}

/** For an argument that must be known at load, such as a separator. */
export function fixedValue(operand: Expression, usedBy: string): unknown {
  if (!isConstant(operand)) throw new Error(`${usedBy} takes a fixed value, not ${wordsOf(operand)}`);
  return constantValue(operand);
}
