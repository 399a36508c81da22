// Makes nodes, and refuses those whose types do not fit.
import { factsOf } from "../passes/analyse.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN, INTEGER, NUMBER, type Scalar, TEXT } from "../schema/shape.js";
import { callbackLoop } from "./loops.js";
import type { CallNode, ConstantNode, Expression, Loop, LoopNode, OldNode } from "./nodes.js";
import type { CallOperator, LoopOperator, Spelling } from "./operator.js";
import { isAssignable, type Type, typeName } from "./type.js";

export function constant(value: Scalar): ConstantNode {
  if (typeof value === "number" && !Number.isFinite(value))
    throw new Error(`${value} is not a number that CEL has`);
  const numeric = Number.isSafeInteger(value) ? INTEGER : NUMBER;
  const type = typeof value === "number" ? numeric : typeof value === "string" ? TEXT : BOOLEAN;
  return { kind: "constant", type, value };
}

/** Such as `spec.name.startsWith()`, or `not()`. */
export function titleOf({ name, methodOf }: Spelling, target: Expression | undefined): string {
  return methodOf && target ? `${wordsOf(target)}.${name}()` : `${name}()`;
}

/** Analysing a node at once reports the mixed fields of two validators in the rule that mixes them. */
export function analysed<Node extends Expression>(node: Node): Node {
  factsOf(node);
  return node;
}

export function apply(operator: CallOperator, ...operands: readonly Expression[]): CallNode {
  return applyToAll(operator, operands);
}

/** For more operands than JavaScript takes as arguments, which a long list of constants may be. */
export function applyToAll(operator: CallOperator, operands: readonly Expression[]): CallNode {
  const parts = { kind: "call", operator, operands } as const;
  return analysed({ ...parts, type: operator.typeOf(parts, titleOf(operator, operands[0])) });
}

export type Callback = (loop: Loop) => Expression;

export function applyToItems(operator: LoopOperator, collection: Expression, callback: Callback): LoopNode {
  const usedBy = titleOf(operator, collection);
  const [loop, body] = callbackLoop(collection, usedBy, callback);
  const parts = { kind: "loop", operator, collection, loop, body } as const;
  return analysed({ ...parts, type: operator.typeOf(parts, usedBy) });
}

/** The same expression, on the old object. An item of `each` becomes the old item with the same key. */
export function old(operand: Expression): OldNode {
  const { readsOld, lookups, loops } = factsOf(operand);
  if (readsOld) throw new Error(`old() cannot take ${wordsOf(operand)}, which reads the old object already`);
  if (lookups.length > 0)
    throw new Error(
      `old() and changed() cannot take ${wordsOf(operand)}: other objects are known only as they are now`,
    );
  const inner = loops.find(({ isEach }) => !isEach);
  if (inner !== undefined) {
    const list = wordsOf(inner.over);
    throw new Error(
      `old() cannot pair the item of a callback on ${list}: use each(${list}), or old(${list})`,
    );
  }
  return { kind: "old", type: operand.type, operand };
}

export function demand<Node extends Expression>(operand: Node, wanted: Type, usedBy: string): Node {
  if (isAssignable(operand.type, wanted)) return operand;
  throw new Error(
    `${usedBy} takes ${typeName(wanted)}, and ${wordsOf(operand)} is ${typeName(operand.type)}`,
  );
}
