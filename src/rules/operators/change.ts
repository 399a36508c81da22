import { not } from "../../base/cel/logic.js";
import { call } from "../../base/cel/tree.js";
import { isSameJson } from "../../base/json/values.js";
import { alwaysPresent, sameTerms, type Term } from "../cel/terms.js";
import { toCel } from "../passes/to-cel.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN } from "../schema/shape.js";
import { apply, old } from "../tree/build.js";
import { asField, hasNoOrder } from "../tree/inspect.js";
import { bothOf, type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator, Row } from "../tree/operator.js";
import { isShape, typeName } from "../tree/type.js";
import { commonType } from "./comparison.js";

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

/** As `changed` does, it compares values as they are stored. Two that are absent are the same. */
const SAME: CallOperator = {
  kind: "call",
  name: "same",
  typeOf(node, usedBy) {
    const [a, b] = bothOf(node);
    const odd = [a, b].find((one) => !isShape(one.type) || hasNoOrder(one));
    if (odd)
      throw new Error(
        `${usedBy} cannot compare ${wordsOf(odd)}, which ${isShape(odd.type) ? "has no order" : "is parsed: use eq()"}`,
      );
    commonType(a, b, usedBy);
    return BOOLEAN;
  },
  js: ({ operands }, coder) => `${coder.refer(isSameJson)}(${operands.map((one) => coder.of(one))})`,
  cel(node, context) {
    const [a, b] = bothOf(node).map((one) => toCel(one, context)) as [Term, Term];
    // A field's own test refuses what a CRD cannot compare, and `dyn` lets two schemas differ.
    a.equals?.(b.value);
    const left = { isPresent: a.isPresent, value: call("dyn", a.value) };
    return alwaysPresent(sameTerms(left, b));
  },
};

export const CHANGE: readonly Row[] = [CHANGED, SAME];

export function changed(value: Expression): Expression {
  return apply(CHANGED, value, old(value));
}

export function same(a: Expression, b: Expression): Expression {
  return apply(SAME, a, b);
}
