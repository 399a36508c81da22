import * as cel from "../../base/cel/logic.js";
import { alwaysPresent } from "../cel/terms.js";
import { celCondition, toCel } from "../passes/to-cel.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN } from "../schema/shape.js";
import { apply, demand } from "../tree/build.js";
import { reasonsOf } from "../tree/inspect.js";
import { type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator, Reasons, Row } from "../tree/operator.js";

const takesConditions: CallOperator["typeOf"] = ({ operands }, usedBy) => {
  for (const condition of operands) demand(condition, BOOLEAN, usedBy);
  return BOOLEAN;
};

const NOT: CallOperator = {
  kind: "call",
  name: "not",
  typeOf: takesConditions,
  js: (node, coder) => `${coder.of(firstOf(node))} !== true`,
  cel: (node, context) => alwaysPresent(cel.not(celCondition(firstOf(node), context))),
  reasons(node) {
    const { ifFalse, ifTrue } = reasonsOf(firstOf(node));
    return { ifFalse: ifTrue, ifTrue: ifFalse };
  },
};

function agreedReason(conditions: readonly Expression[], side: keyof Reasons): Reasons["ifFalse"] {
  const reasons = new Set(conditions.map((condition) => reasonsOf(condition)[side]));
  return reasons.size === 1 ? [...reasons][0] : undefined;
}

function junction(name: "and" | "or", symbol: string, ifEmpty: boolean, join: typeof cel.and): CallOperator {
  return {
    kind: "call",
    name,
    typeOf: takesConditions,
    js: ({ operands }, coder) =>
      [...operands.map((one) => `${coder.of(one)} === true`), ifEmpty].join(symbol),
    cel: ({ operands }, context) => alwaysPresent(join(...operands.map((one) => celCondition(one, context)))),
    reasons: ({ operands }) => ({
      ifFalse: agreedReason(operands, "ifFalse"),
      ifTrue: agreedReason(operands, "ifTrue"),
    }),
  };
}

const AND = junction("and", " && ", true, cel.and);
const OR = junction("or", " || ", false, cel.or);

const OPAQUE: CallOperator = {
  kind: "call",
  name: "opaque",
  typeOf: (node) => firstOf(node).type,
  js: (node, coder) => coder.of(firstOf(node)),
  cel: (node, context) => toCel(firstOf(node), context),
  words: (node) => wordsOf(firstOf(node)),
};

export const LOGIC: readonly Row[] = [NOT, AND, OR];

export function not(condition: Expression): Expression {
  return apply(NOT, condition);
}

function joined(operator: CallOperator, conditions: readonly Expression[]): Expression {
  const node = apply(operator, ...conditions);
  return conditions.length === 1 ? firstOf(node) : node;
}

export function and(...conditions: readonly Expression[]): Expression {
  return joined(AND, conditions);
}

export function or(...conditions: readonly Expression[]): Expression {
  return joined(OR, conditions);
}

/** For a value that the rule's author did not write. No error names its fields, and ratcheting compares its result alone. */
export function opaque(value: Expression): Expression {
  return apply(OPAQUE, value);
}
