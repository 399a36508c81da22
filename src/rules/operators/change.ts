import { not } from "../../base/cel/logic.js";
import { isSameJson } from "../../base/json/values.js";
import { alwaysPresent, sameTerms } from "../cel/terms.js";
import { toCel } from "../passes/to-cel.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN } from "../schema/shape.js";
import { apply, old } from "../tree/build.js";
import { asField } from "../tree/inspect.js";
import { bothOf, type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator, Row } from "../tree/operator.js";
import { typeName } from "../tree/type.js";

/** Its operands are a value and the old one. It compares them as they are stored, so undeclared fields count too. */
const CHANGED: CallOperator = {
  kind: "call",
  name: "changed",
  typeOf(node) {
    const value = firstOf(node);
    if (value.type.kind === "scalar" || asField(value)) return BOOLEAN;
    throw new Error(
      `changed() takes a field or a plain value, and ${wordsOf(value)} is ${typeName(value.type)} made of one`,
    );
  },
  js(node, coder) {
    const [now, before] = bothOf(node).map((value) => coder.of(value));
    return firstOf(node).type.kind === "scalar"
      ? `${now} !== ${before}`
      : `!${coder.refer(isSameJson)}(${now}, ${before})`;
  },
  cel(node, context) {
    const [now, before] = bothOf(node);
    return alwaysPresent(not(sameTerms(toCel(now, context), toCel(before, context))));
  },
  words: (node) => `changed(${wordsOf(firstOf(node))})`,
};

export const CHANGE: readonly Row[] = [CHANGED];

export function changed(value: Expression): Expression {
  return apply(CHANGED, value, old(value));
}
