import { operand } from "../cel/logic.js";
import { CelValue } from "../cel/value.js";
import { errorDetail, withRuleId } from "../field/error.js";
import type { Segment } from "../field/path.js";
import type { JsonObject } from "../formats/json.js";
import { type CelCondition, type Check, mapReads, type Rule } from "../validator/rule.js";
import { itemOf, scopeOf } from "../validator/selector.js";
import { assertAffordable } from "./cost.js";
import { propertyNode, type SchemaNode } from "./definitions.js";
import { crdDialect, nodeOf, StaysOut } from "./dialect.js";

const CRD_REASONS: readonly string[] = [
  "FieldValueInvalid",
  "FieldValueForbidden",
  "FieldValueRequired",
  "FieldValueDuplicate",
];

export interface PlacedEntry {
  readonly node: SchemaNode;
  readonly entry: JsonObject;
}

function fieldPathOf(segments: readonly Segment[]): string {
  const render = (name: string): string =>
    /^\w+$/.test(name) ? `.${name}` : `['${name.replace(/['\\]/g, "\\$&")}']`;
  return segments.map((segment) => ("name" in segment ? render(segment.name) : "")).join("");
}

/**
 * A state rule sits on `spec` or on a list's items, where the API server forgives it while `spec` is
 * unchanged. A transition rule sits on the root, since it would not run once its own holder is removed.
 */
export function celEntry(id: string, rule: Rule, check: Check, root: SchemaNode): PlacedEntry {
  const { holds, error } = check.cel as CelCondition;
  const reads = Object.values(check.reads);
  const lists = scopeOf(reads);
  const innermost = lists.at(-1);
  const node = innermost
    ? nodeOf(root, itemOf(innermost))
    : rule.sort === "state"
      ? propertyNode(root, "spec")
      : root;
  if (node === undefined) throw new StaysOut("the CRD has no spec");

  const depth = node.field.segments.length;
  const dialect = crdDialect(root, depth);
  const side = (base: string): Record<string, CelValue> =>
    mapReads(check, (selector) => new CelValue(dialect, base, selector));
  const condition = operand(holds(side("self"), side("oldSelf")));
  assertAffordable(condition, root, lists, reads);

  const fieldPath = fieldPathOf(error.path.segments.slice(depth));
  return {
    node,
    entry: {
      ...(fieldPath && { fieldPath }),
      message: withRuleId(errorDetail(error), id),
      ...(CRD_REASONS.includes(error.reason) && { reason: error.reason }),
      rule: condition,
    },
  };
}
