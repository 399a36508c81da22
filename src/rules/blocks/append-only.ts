import { and, not, or } from "../../base/cel/logic.js";
import { binary, index } from "../../base/cel/tree.js";
import { isSameJson } from "../../base/json/values.js";
import { celSize } from "../cel/context.js";
import { alwaysPresent, sameTerms } from "../cel/terms.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import { expressionsOf, fieldOf } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { toCel } from "../passes/to-cel.js";
import { zeroValue } from "../schema/classify.js";
import { BOOLEAN, type ListShape, TEXT_LIST } from "../schema/shape.js";
import { apply, demand, old } from "../tree/build.js";
import { itemOf } from "../tree/inspect.js";
import { eachLoop } from "../tree/loops.js";
import { firstOf } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { mention } from "./wording.js";

function startsWith(
  items: readonly unknown[] = [],
  stored: readonly unknown[] = [],
  nullItem: unknown,
): boolean {
  return (
    stored.length <= items.length &&
    stored.every((item, at) => isSameJson(item ?? nullItem, items[at] ?? nullItem))
  );
}

/** Its operands are a list and the old one. */
const KEEPS_OLD_ITEMS: CallOperator = {
  kind: "call",
  name: "appendOnly",
  typeOf(node, usedBy) {
    demand(firstOf(node), TEXT_LIST, usedBy);
    return BOOLEAN;
  },
  js(node, coder) {
    const { item } = firstOf(node).type as ListShape;
    const nullItem = coder.refer(item.kind === "object" ? null : zeroValue(item));
    return `${coder.refer(startsWith)}(${node.operands.map((list) => coder.of(list))}, ${nullItem})`;
  },
  cel(node, context) {
    const loop = eachLoop(firstOf(node));
    const [now, stored] = [context.over(loop), context.old.over(loop, "stored")];
    const atSameIndex = context.withItem(loop, index(now.range, stored.key), stored.key);
    const isKept = sameTerms(toCel(itemOf(loop), atSameIndex), toCel(itemOf(loop), stored.inner));
    const areKept = or(not(stored.guard), not(now.guard), stored.call("all", isKept));
    return alwaysPresent(and(binary(celSize(stored), "<=", celSize(now)), areKept));
  },
};

/** An update may add items to the end of each list. It may not change, move or remove the stored ones. */
export function appendOnly(...lists: readonly Selected<readonly unknown[]>[]): Rule {
  return deferErrors(() => {
    expressionsOf(lists, "appendOnly()");
    const fields = lists.map((list) => fieldOf(list, "appendOnly()"));
    const checks = fields.map((field) =>
      expressionCheck({
        holds: apply(KEEPS_OLD_ITEMS, field, old(field)),
        detail: "items may only be added at the end; put back the stored ones",
        needsChange: true,
      }),
    );
    return ruleOf(`${mention(fields)} may only gain items, at the end.`, checks);
  });
}
