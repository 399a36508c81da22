// The form of a row in the table of operators, which is ../operators/table.ts.
import type { Reason } from "../../k8s/field/error.js";
import type { CelContext } from "../cel/context.js";
import type { Term } from "../cel/terms.js";
import type { Coder } from "../passes/to-js.js";
import type { CallNode, Expression, LoopNode } from "./nodes.js";
import type { Type } from "./type.js";

/** How authors write an operator. */
export interface Spelling {
  readonly name: string;
  /** The types of value on which it is a method. Without this, it is written `name(...)`. */
  readonly methodOf?: ((type: Type) => boolean) | undefined;
  readonly argumentCount?: number;
  /** Builds the method's node, where the argument is neither an ordinary operand nor a callback. */
  build?(target: Expression, argument: unknown, usedBy: string, second: unknown): Expression;
}

/** The reason that suits an error when a condition is false, and when it is true. */
export interface Reasons {
  readonly ifFalse?: Reason | undefined;
  readonly ifTrue?: Reason | undefined;
}

/** What an operator means, in each of the languages that a rule is turned into. */
interface Meaning<Node> extends Spelling {
  /** Checks the types of the operands, and gives the type of the result. `usedBy` starts the error's message. */
  typeOf(node: Omit<Node, "type">, usedBy: string): Type;
  /** JavaScript code that gives `undefined` for a value that is absent, mistyped or does not parse. */
  js(node: Node, coder: Coder): string;
  /** A rule that uses an operator without this has no policy or CRD form. */
  cel?(node: Node, context: CelContext): Term;
  /** For messages, where the usual `a.name(b)` or `name(a, b)` is not how it is written. */
  words?(node: Node): string;
  reasons?(node: Node): Reasons;
  /** The operand that an error is about, where that is not the first. */
  subject?(node: Node): Expression;
  /** The result holds even if an operand, or an item of the loop, has the wrong type. */
  readonly toleratesWrongTypes?: boolean;
}

export interface CallOperator extends Meaning<CallNode> {
  readonly kind: "call";
  /** Reads a constant argument, so that a quantity can be compared with `"500m"`. */
  readonly parser?: CallOperator | undefined;
}

export interface LoopOperator extends Meaning<LoopNode> {
  readonly kind: "loop";
}

export type Operator = CallOperator | LoopOperator;

/** A row that is only a spelling is short for other operators, and has `build`. */
export type Row = Operator | Spelling;

/** Lets a pass treat call nodes and loop nodes alike. */
export function meaningOf<Node extends CallNode | LoopNode>(node: Node): Meaning<Node> {
  return node.operator as unknown as Meaning<Node>;
}
