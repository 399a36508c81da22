// An expression is a tree of these nodes. They are plain data: the passes in ../passes give them a meaning.
import type { ListShape, Scalar, ScalarShape, Shape } from "../schema/shape.js";
import type { Lookup } from "./lookup.js";
import type { CallOperator, LoopOperator } from "./operator.js";
import type { Type } from "./type.js";

export type Expression = ConstantNode | FieldNode | KeyNode | CallNode | LoopNode | OldNode | LookupNode;

/** `20` */
export interface ConstantNode {
  readonly kind: "constant";
  readonly type: ScalarShape;
  readonly value: Scalar;
}

/** `spec.replicas`, `user.groups`, or `each(spec.ports).name` */
export interface FieldNode {
  readonly kind: "field";
  readonly type: Shape;
  readonly root: Root | Loop;
  readonly steps: readonly Step[];
}

/** `eachEntry(metadata.labels).key` */
export interface KeyNode {
  readonly kind: "key";
  readonly type: ScalarShape;
  readonly loop: Loop;
}

/** `name.startsWith("a")`, or `not(condition)` */
export interface CallNode {
  readonly kind: "call";
  readonly type: Type;
  readonly operator: CallOperator;
  readonly operands: readonly Expression[];
  /** What the author wrote, where that is short for these operands, as `isSet(a)` is for `present(ifSet(a))`. */
  readonly spelling?: string;
}

/** `ports.some((port) => body)` */
export interface LoopNode {
  readonly kind: "loop";
  readonly type: Type;
  readonly operator: LoopOperator;
  readonly collection: Expression;
  readonly loop: Loop;
  readonly body: Expression;
}

/** `old(operand)` */
export interface OldNode {
  readonly kind: "old";
  readonly type: Type;
  readonly operand: Expression;
}

/** `objects.named(Secret, name)`: some other objects, of which an operator then asks something. */
export interface LookupNode {
  readonly kind: "lookup";
  readonly type: ListShape;
  readonly lookup: Lookup;
  /** The name to look for, or the values of the key. */
  readonly by: readonly Expression[];
  readonly namespace: Expression | undefined;
  readonly declaration: Declaration;
}

export interface Step {
  readonly type: "property" | "key";
  readonly name: string;
}

/** What a field's steps start from: the object, the requester, the request, the parameters, or the current item of a loop. */
export interface Root {
  /** Where a frame keeps the value. */
  readonly slot: number;
  /** `computed` for an item of a list that an operator made, and `other` for another object. */
  readonly owner: "object" | "user" | "request" | "params" | "computed" | "other";
  readonly declaration: Declaration;
}

/** A walk over the items of a list or the entries of a map. */
export interface Loop extends Root {
  /** A list or a map. */
  readonly over: Expression;
  /** The name of the item, in CEL and in messages. It follows from how deep the loop is nested. */
  readonly name: string;
  /** A loop of `each` runs a whole rule once for each item. Any other loop belongs to one loop node. */
  readonly isEach: boolean;
}

/** What the expressions of one validator share while its rules are being declared. */
export interface Declaration {
  /** How many slots of a frame are taken. */
  slots: number;
  /** How many callbacks, such as that of `some`, are running. */
  nesting: number;
  /** The loops of `each`, by the identity of their collections. */
  readonly loops: Map<string, Loop>;
  /** The conditions that no rule or operator has used yet. */
  readonly unused: Set<Expression>;
  /** Secrets are among its kinds, so no message may show their data. */
  readonly judgesSecrets?: boolean;
}

export function childrenOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case "call":
      return node.operands;
    case "loop":
      return [node.collection, node.body];
    case "old":
      return [node.operand];
    case "lookup":
      return node.namespace ? [...node.by, node.namespace] : node.by;
    default:
      return [];
  }
}

export function firstOf({ operands }: Pick<CallNode, "operands">): Expression {
  return operands[0] as Expression;
}

export function bothOf({ operands }: Pick<CallNode, "operands">): readonly [Expression, Expression] {
  return operands as readonly [Expression, Expression];
}
