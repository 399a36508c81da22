import { and } from "../../base/cel/logic.js";
import { binary, index } from "../../base/cel/tree.js";
import { own } from "../../base/json/values.js";
import { alwaysPresent, demand, expression } from "../expression/build.js";
import { coded } from "../expression/code.js";
import type { CelScope, Expression, Loop, Term } from "../expression/expression.js";
import { someItem } from "../expression/loop.js";
import { remember } from "../expression/remember.js";
import { celAs } from "../expression/terms.js";
import { classify, MISTYPED } from "../schema/classify.js";
import { TEXT, TEXT_LIST } from "../schema/shape.js";
import { SHORT, scalarOf, some } from "./collections.js";
import { compare } from "./comparison.js";
import { present } from "./presence.js";

/** The same as `some` with `eq`, but a long list is searched through a set. */
export function includes(list: Expression, wanted: Expression): Expression {
  const usedBy = `${list.source}.includes()`;
  demand(list, TEXT_LIST, usedBy);
  const search = some(list, ({ item }) =>
    compare("eq", item, demand(wanted, scalarOf(item, usedBy), usedBy)),
  );
  const loop = search.binds as Loop;
  const itemsAsSet = remember(list, (frame) => {
    const items = new Set<unknown>();
    someItem(loop, frame, () => void items.add(frame.values[loop.slot]));
    return items;
  });
  return {
    ...search,
    source: `${list.source}.includes(${wanted.source})`,
    evaluate: coded(
      ({ of, refer }) =>
        `${of(list)}?.length > ${SHORT} ? ${refer(itemsAsSet)}(frame).has(${of(wanted)}) : ${of(search)}`,
    ),
    cel(scope: CelScope): Term {
      if (scope.meetsNull(loop.item)) return search.cel(scope);
      const { guard, range } = scope.over(loop);
      const { isPresent, value } = wanted.cel(scope);
      return alwaysPresent(
        and(isPresent, guard, binary(celAs(value, wanted.type, loop.item.type), "in", range)),
      );
    },
  };
}

/** The value that a map has for a key which is not known at load. */
export function lookUp(collection: Expression, key: Expression): Expression {
  const usedBy = `entry(${collection.source})`;
  demand(collection, { kind: "map", item: TEXT }, "entry()");
  demand(key, TEXT, usedBy);
  const walk = some(collection, (loop) => present(loop.item));
  const item = scalarOf((walk.binds as Loop).item, usedBy);
  return expression({
    type: item,
    source: `entry(${collection.source}, ${key.source})`,
    // The walk is never run. It says that every entry is read.
    operands: [walk, key],
    place: collection.place,
    evaluate(frame) {
      const [entries, name] = [collection.evaluate(frame), key.evaluate(frame)];
      if (entries === undefined || name === undefined) return undefined;
      const value = classify(own(entries as Record<string, unknown>, name as string), item, "key");
      return value === MISTYPED ? undefined : value;
    },
    cel(scope) {
      const { guard, range } = scope.over(walk.binds as Loop);
      const name = key.cel(scope);
      return {
        isPresent: and(name.isPresent, guard, binary(name.value, "in", range)),
        value: index(range, name.value),
      };
    },
  });
}
