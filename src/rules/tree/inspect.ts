// Questions about one node that need no walk of the tree.
import { memoized } from "../../base/memoized.js";
import type { Position } from "../schema/classify.js";
import { type ListShape, type MapShape, TEXT } from "../schema/shape.js";
import {
  type CallNode,
  childrenOf,
  type Expression,
  type FieldNode,
  type KeyNode,
  type Loop,
  type Root,
} from "./nodes.js";
import { meaningOf, type Reasons } from "./operator.js";

export function isLoop(root: Root): root is Loop {
  return "over" in root;
}

/** Whether it is the requester, the request or the parameters, or an item of one of their lists. */
export function isOfContext({ owner }: Root): boolean {
  return owner === "user" || owner === "request" || owner === "params";
}

export function collectionType({ over }: Loop): ListShape | MapShape {
  return over.type as ListShape | MapShape;
}

export function isOverMap({ over }: Loop): boolean {
  return over.type.kind === "map";
}

/** The current item of a list, or the value of a map's current entry. */
export const itemOf: (loop: Loop) => FieldNode = memoized((loop) => ({
  kind: "field",
  type: collectionType(loop).item,
  root: loop,
  steps: [],
}));

/** The key of a map's current entry. */
export const keyOf: (loop: Loop) => KeyNode = memoized((loop) => ({ kind: "key", type: TEXT, loop }));

export function positionOf({ root, steps }: FieldNode): Position {
  return steps.at(-1)?.type ?? (!isLoop(root) ? "property" : isOverMap(root) ? "key" : "item");
}

/** The operators that passes recognise. They go by name, since a node may come from a second copy of the package. */
type CoreOperator =
  "and" | "or" | "not" | "changed" | "same" | "ifSet" | "orElse" | "orEmpty" | "present" | "opaque" | "entry";

/** The node, if it is a call of that operator. */
export function asCall(node: Expression, name: CoreOperator): CallNode | undefined {
  return node.kind === "call" && node.operator.name === name ? node : undefined;
}

function operandOf(node: Expression, name: CoreOperator): Expression | undefined {
  return asCall(node, name)?.operands[0];
}

/** The field in `field` and in `old(field)`. */
export function asField(node: Expression | undefined): FieldNode | undefined {
  return node?.kind === "old" ? asField(node.operand) : node?.kind === "field" ? node : undefined;
}

/** The field in `ifSet(field)` and in `ifSet(old(field))`. */
export function asFieldIfSet(node: Expression): FieldNode | undefined {
  return asField(operandOf(node, "ifSet"));
}

/** The list or map inside `ifSet` or `orEmpty`, which has the same members. Any other node comes back as it is. */
export function bareCollection(node: Expression): Expression {
  if (node.kind === "old") {
    const operand = bareCollection(node.operand);
    return operand === node.operand ? node : { ...node, operand };
  }
  const filled = operandOf(node, "orEmpty");
  return filled ? bareCollection(filled) : (operandOf(node, "ifSet") ?? node);
}

/** Whether it is `list.at(index)`, or a field of that. */
export function isPicked(node: Expression): boolean {
  return node.kind === "loop" && node.operator.name.startsWith("at(");
}

/** CEL walks a map in no fixed order, so a list that is made of one may not equal itself. */
export function hasNoOrder(list: Expression): boolean {
  if (list.type.kind !== "list" || isPicked(list)) return false;
  const [source] = childrenOf(list);
  return source !== undefined && ((list.kind === "loop" && isOverMap(list.loop)) || hasNoOrder(source));
}

/** The conditions that an `and` joins, at any depth. Any other condition is its own only conjunct. */
export function conjunctsOf(condition: Expression): readonly Expression[] {
  return asCall(condition, "and")?.operands.flatMap(conjunctsOf) ?? [condition];
}

export function reasonsOf(condition: Expression): Reasons {
  if (condition.kind !== "call" && condition.kind !== "loop") return {};
  return meaningOf(condition).reasons?.(condition) ?? {};
}
