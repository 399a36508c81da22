// `list.at(index)`. Its node is a loop that enters one item, and whose body is that item or a field of it.
import { and } from "../../base/cel/logic.js";
import { binary, call, index as celIndex, literal } from "../../base/cel/tree.js";
import type { Frame } from "../js/frame.js";
import { walkerOf } from "../js/walk.js";
import { operandOf } from "../language/arguments.js";
import { toCel } from "../passes/to-cel.js";
import { toJs } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { analysed, applyToItems } from "../tree/build.js";
import { hasNoOrder, isPicked, itemOf } from "../tree/inspect.js";
import type { Expression, LoopNode } from "../tree/nodes.js";
import type { LoopOperator, Row } from "../tree/operator.js";
import { fixedValue } from "./strict.js";

function picker(index: number): LoopOperator {
  const needed = index < 0 ? -index : index + 1;
  return {
    kind: "loop",
    name: `at(${index})`,
    typeOf: ({ body }) => body.type,
    js({ loop, body }, coder) {
      const [walker, bodyAt] = [walkerOf(loop), toJs(body)];
      return coder.call((frame: Frame) => {
        const items = walker.collectionAt(frame) as unknown[] | undefined;
        if (items === undefined || items.length < needed) return undefined;
        walker.enter(frame, items, index < 0 ? items.length + index : index);
        return bodyAt(frame);
      });
    },
    cel({ loop, body }, context) {
      const { guard, range } = context.over(loop);
      const size = call("size", range);
      const at = index < 0 ? binary(size, "-", literal(needed)) : literal(index);
      const { isPresent, value } = toCel(body, context.withItem(loop, celIndex(range, at), at));
      return { isPresent: and(guard, binary(size, ">=", literal(needed)), isPresent), value };
    },
    words: ({ collection, loop, body }) =>
      `${wordsOf(collection)}.at(${index})${wordsOf(body).slice(loop.name.length)}`,
  };
}

/** The same item, with something else taken from it. */
export function withinPicked(node: Expression, take: (body: Expression) => Expression): Expression {
  const picked = node as LoopNode;
  const body = take(picked.body);
  return analysed({ ...picked, body, type: body.type });
}

function pick(list: Expression, operator: LoopOperator): Expression {
  return isPicked(list)
    ? withinPicked(list, (body) => pick(body, operator))
    : applyToItems(operator, list, itemOf);
}

export const AT: Row = {
  name: "at",
  methodOf: ({ kind }) => kind === "list",
  argumentCount: 1,
  build(list, given, usedBy) {
    const index = fixedValue(operandOf(given, usedBy), usedBy);
    if (!Number.isSafeInteger(index)) throw new Error(`${usedBy} takes an integer, such as 0 or -1`);
    if (hasNoOrder(list)) throw new Error(`${usedBy} cannot pick from a map, whose entries have no order`);
    return pick(list, picker(index as number));
  },
};
