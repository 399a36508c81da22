// `selects(selector, labels)` is short for the tests that Kubernetes makes of a label selector.
import type { LabelRequirement } from "../../k8s/scope/label-selector.js";
import { toCel } from "../passes/to-cel.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN } from "../schema/shape.js";
import { apply, applyToItems, constant } from "../tree/build.js";
import { itemOf, keyOf } from "../tree/inspect.js";
import { type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { EVERY } from "./collections.js";
import { eq } from "./comparison.js";
import { and, not, or } from "./logic.js";
import { entryByKey, includes, isAmong } from "./membership.js";
import { orEmpty, present } from "./presence.js";

/** It keeps the tests together, so that they give one error. */
export const SELECTS: CallOperator = {
  kind: "call",
  name: "selects",
  typeOf: () => BOOLEAN,
  js: (node, coder) => coder.of(firstOf(node)),
  cel: (node, context) => toCel(firstOf(node), context),
};

type Member = (object: Expression, name: string) => Expression;

function spelt(test: Expression, selector: string, labels: Expression): Expression {
  return { ...apply(SELECTS, test), spelling: `selects(${selector}, ${wordsOf(labels)})` };
}

function byOperator(
  label: Expression,
  isListed: Expression,
): Record<LabelRequirement["operator"], Expression> {
  return { In: isListed, NotIn: not(isListed), Exists: present(label), DoesNotExist: not(present(label)) };
}

function hasAll(labels: Expression, wanted: Expression): Expression {
  return applyToItems(EVERY, orEmpty(wanted), (loop) => eq(entryByKey(labels, keyOf(loop)), itemOf(loop)));
}

function meetsAll(labels: Expression, requirements: Expression, member: Member): Expression {
  return applyToItems(EVERY, orEmpty(requirements), (loop) => {
    const [key, operator, values] = ["key", "operator", "values"].map((name) =>
      member(itemOf(loop), name),
    ) as [Expression, Expression, Expression];
    const label = entryByKey(labels, key);
    const cases = Object.entries(byOperator(label, includes(values, label)));
    return or(...cases.map(([name, test]) => and(eq(operator, constant(name)), test)));
  });
}

/** For a selector in the object: a `LabelSelector`, or a plain map as a Service has. */
export function selects(selector: Expression, labels: Expression, member: Member): Expression {
  const { type } = selector;
  if (type.kind === "map")
    return spelt(and(present(selector), hasAll(labels, selector)), wordsOf(selector), labels);
  // A part that the schema left out would be passed over, and the selector would select too much.
  if (type.kind !== "object" || !["matchLabels", "matchExpressions"].every((name) => type.fields.has(name)))
    throw new Error(`selects() takes a whole selector: give ${wordsOf(selector)} the schema labelSelector`);
  const test = and(
    present(selector),
    hasAll(labels, member(selector, "matchLabels")),
    meetsAll(labels, member(selector, "matchExpressions"), member),
  );
  return spelt(test, wordsOf(selector), labels);
}

/** For a selector that the rule's author wrote. */
export function meetsRequirements(requirements: readonly LabelRequirement[], labels: Expression): Expression {
  const tests = requirements.map(({ key, operator, values = [] }) => {
    const label = entryByKey(labels, constant(key));
    return byOperator(label, isAmong(label, values.map(constant), "selects()"))[operator];
  });
  return spelt(and(...tests), JSON.stringify(requirements), labels);
}
