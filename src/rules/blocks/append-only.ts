import { and, choose, not, or } from "../../base/cel/logic.js";
import { binary, type Cel, call, index, literal } from "../../base/cel/tree.js";
import { isSameJson } from "../../base/json/values.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import { alwaysPresent, demand, expression } from "../expression/build.js";
import type { Expression, Iteration, Selector } from "../expression/expression.js";
import { collectionType, eachLoop } from "../expression/loop.js";
import { sameTerms } from "../expression/terms.js";
import { expressionsOf, fieldOf } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { old } from "../operators/change.js";
import { zeroValue } from "../schema/classify.js";
import { BOOLEAN, TEXT_LIST } from "../schema/shape.js";
import { mention } from "./wording.js";

function startsWithOldItems(list: Selector): Expression {
  const loop = eachLoop(list);
  const { item: shape } = collectionType(loop);
  const nullItem = shape.kind === "object" ? null : zeroValue(shape);
  const before = old(list);
  return expression({
    type: BOOLEAN,
    source: `appendOnly(${list.source})`,
    operands: [list, before],
    evaluate(frame) {
      const [items = [], stored = []] = [list.evaluate(frame), before.evaluate(frame)] as (
        | unknown[]
        | undefined
      )[];
      return (
        stored.length <= items.length &&
        stored.every((item, at) => isSameJson(item ?? nullItem, items[at] ?? nullItem))
      );
    },
    cel(scope) {
      const [now, stored] = [scope.over(loop), scope.old.over(loop, "stored")];
      const sizeOf = ({ guard, range }: Iteration): Cel => choose(guard, call("size", range), literal(0));
      const inPlace = scope.withItem(loop, index(now.range, stored.key), stored.key);
      const areKept = stored.call("all", sameTerms(loop.item.cel(inPlace), loop.item.cel(stored.inner)));
      return alwaysPresent(
        and(binary(sizeOf(stored), "<=", sizeOf(now)), or(not(stored.guard), not(now.guard), areKept)),
      );
    },
  });
}

/** An update may add items to the end of each list. It may not change, move or remove the stored ones. */
export function appendOnly(...lists: readonly Selected<readonly unknown[]>[]): Rule {
  return deferErrors(() => {
    expressionsOf(lists, "appendOnly()");
    const fields = lists.map((list) => fieldOf(list, "appendOnly()"));
    const checks = fields.map((field) => {
      demand(field, TEXT_LIST, "appendOnly()");
      return expressionCheck({
        holds: startsWithOldItems(field),
        detail: "items may only be added at the end; put back the stored ones",
        needsChange: true,
      });
    });
    return ruleOf(`${mention(fields)} may only gain items, at the end.`, checks);
  });
}
