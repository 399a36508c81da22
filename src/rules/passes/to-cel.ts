import { and, equal, FALSE, TRUE } from "../../base/cel/logic.js";
import { type Cel, doubleLiteral, literal } from "../../base/cel/tree.js";
import type { CelContext } from "../cel/context.js";
import { alwaysPresent, type Term } from "../cel/terms.js";
import type { Expression } from "../tree/nodes.js";
import { meaningOf } from "../tree/operator.js";
import { hasOnly } from "../tree/type.js";
import { wordsOf } from "./to-words.js";

/** For an expression whose facts say that it has a CEL form. */
export function toCel(node: Expression, context: CelContext): Term {
  switch (node.kind) {
    case "constant":
      return alwaysPresent(
        hasOnly(node.type, "number") ? doubleLiteral(node.value as number) : literal(node.value),
      );
    case "field":
      return context.read(node);
    case "key":
      return alwaysPresent(context.keyOf(node.loop));
    case "old":
      return toCel(node.operand, context.old);
    default: {
      const term = node.kind === "lookup" ? undefined : meaningOf(node).cel?.(node, context);
      if (term === undefined) throw new Error(`${wordsOf(node)} has no CEL form`);
      return term;
    }
  }
}

/** A boolean field that is absent is false. */
export function celCondition(condition: Expression, context: CelContext): Cel {
  const { isPresent, value, or, isNeverNull } = toCel(condition, context);
  if (or === undefined) return and(isPresent, value);
  return isNeverNull ? or(FALSE) : equal(or(FALSE), TRUE);
}
