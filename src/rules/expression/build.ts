import { and, equal, FALSE, TRUE } from "../../base/cel/logic.js";
import { type Cel, doubleLiteral, literal } from "../../base/cel/tree.js";
import { showValue } from "../../base/text/printing.js";
import { BOOLEAN, INTEGER, NUMBER, type Scalar, TEXT } from "../schema/shape.js";
import { coded, type Evaluate } from "./code.js";
import type { CelScope, Expression, Loop, Term } from "./expression.js";
import { Frame } from "./frame.js";
import { isAssignable, type Type, typeName } from "./type.js";

type Inherited = "loops" | "readsOld" | "readsUser" | "readsOthers" | "declaration";

export function distinctLoops(expressions: readonly Pick<Expression, "loops">[]): Loop[] {
  return [
    ...new Map(expressions.flatMap(({ loops }) => loops.map((loop) => [loop.slot, loop] as const))).values(),
  ];
}

/** Completes a node with what follows from its operands. */
export function expression(node: Omit<Expression, Inherited>): Expression {
  const { operands, binds } = node;
  const [declaration, other] = new Set(operands.flatMap((operand) => operand.declaration ?? []));
  if (other !== undefined) throw new Error(`${node.source} mixes the fields of two validators`);
  return {
    ...node,
    loops: distinctLoops(operands).filter(({ slot }) => slot !== binds?.slot),
    readsOld: node.isOld === true || operands.some(({ readsOld }) => readsOld),
    readsUser: operands.some(({ readsUser }) => readsUser),
    readsOthers: node.lookup !== undefined || operands.some(({ readsOthers }) => readsOthers),
    declaration,
  };
}

export function alwaysPresent(value: Cel): Term {
  return { isPresent: TRUE, value };
}

export function constant(value: Scalar): Expression {
  const isInteger = Number.isSafeInteger(value);
  if (typeof value === "number" && !Number.isFinite(value))
    throw new Error(`${value} is not a number that CEL has`);
  const isDouble = typeof value === "number" && !isInteger;
  return expression({
    type: isDouble ? NUMBER : isInteger ? INTEGER : typeof value === "string" ? TEXT : BOOLEAN,
    source: JSON.stringify(value),
    operands: [],
    evaluate: coded(({ refer }) => refer(value)),
    cel: () => alwaysPresent(isDouble ? doubleLiteral(value) : literal(value)),
  });
}

export function isConstant({ declaration }: Expression): boolean {
  return declaration === undefined;
}

export function constantValue(constantExpression: Expression): unknown {
  return constantExpression.evaluate(new Frame(undefined));
}

/** For an argument that must be known at load, such as a pattern. */
export function fixedValue(operand: Expression, usedBy: string): unknown {
  if (!isConstant(operand)) throw new Error(`${usedBy} takes a fixed value, not ${operand.source}`);
  return constantValue(operand);
}

export function demand(operand: Expression, wanted: Type, usedBy: string): Expression {
  if (isAssignable(operand.type, wanted)) return operand;
  throw new Error(`${usedBy} takes ${typeName(wanted)}, and ${operand.source} is ${typeName(operand.type)}`);
}

/** A condition in CEL. A boolean field that is absent is false. */
export function celCondition(condition: Expression, scope: CelScope): Cel {
  const { isPresent, value, or, isNeverNull } = condition.cel(scope);
  if (or === undefined) return and(isPresent, value);
  return isNeverNull ? or(FALSE) : equal(or(FALSE), TRUE);
}

export interface OperatorDefinition {
  readonly name: string;
  /** Written `a.name(b)`, not `name(a, b)`. */
  readonly isMethod?: boolean;
  readonly takes: readonly [Type] | readonly [Type, Type];
  readonly gives: Type;
  /** Gets no absent value, and gives `undefined` exactly where `isDefined` is false. */
  js(first: never, second: never): unknown;
  /** Source that does the same with two variables, for an operator so small that the call would be most of its cost. */
  readonly inline?: ((first: string, second: string) => string) | undefined;
  cel(first: Cel, second: Cel): Cel;
  isDefined?(first: Cel, second: Cel): Cel;
}

export type Operator = (...operands: readonly Expression[]) => Expression;

function strictEvaluation(
  { js, inline, gives }: OperatorDefinition,
  operands: readonly Expression[],
): Evaluate {
  const ifAbsent = gives === BOOLEAN ? false : undefined;
  return coded(({ of, refer, variable }) => {
    const values = operands.map((operand) => [variable(), of(operand)]);
    const isAbsent = values.map(([name, value]) => `(${name} = ${value}) === undefined`).join(" || ");
    const names = values.map(([name]) => name) as [string, string];
    return `${isAbsent} ? ${ifAbsent} : ${inline?.(...names) ?? `${refer(js)}(${names})`}`;
  });
}

/** An operator that needs all of its operands. If one is absent, a test is false and any other result is absent. */
export function operator(definition: OperatorDefinition): Operator {
  const { name, isMethod = true, takes, gives, cel, isDefined } = definition;
  return (...operands) => {
    const first = operands[0] as Expression;
    const sources = operands.map(({ source }) => source);
    const usedBy = isMethod ? `${sources.shift()}.${name}()` : `${name}()`;
    if (operands.length !== takes.length) throw new Error(`${usedBy} has the wrong number of arguments`);
    for (const [at, wanted] of takes.entries()) demand(operands[at] as Expression, wanted, usedBy);

    const result = expression({
      type: gives,
      source: `${usedBy.slice(0, -1)}${sources.join(", ")})`,
      operands,
      place: gives === BOOLEAN ? undefined : first.place && { ...first.place, hidesIndexes: true },
      evaluate: strictEvaluation(definition, operands),
      cel(scope) {
        const terms = operands.map((operand) => operand.cel(scope));
        const values = terms.map(({ value }) => value) as [Cel, Cel];
        const defined = isDefined && !isConstant(result) ? isDefined(...values) : TRUE;
        const isPresent = and(...terms.map((term) => term.isPresent), defined);
        return gives === BOOLEAN
          ? alwaysPresent(and(isPresent, cel(...values)))
          : { isPresent, value: cel(...values) };
      },
    });
    if (!isConstant(result)) return result;
    const value = constantValue(result);
    if (value === undefined) throw new Error(`${showValue(constantValue(first))} is not ${typeName(gives)}`);
    return { ...result, evaluate: () => value };
  };
}
