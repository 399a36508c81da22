import { itemsOf } from "../validator/classify.js";
import type { CelScope } from "../validator/rule.js";
import type { ListSelector, Selector } from "../validator/selector.js";

/** One field of every item of a list, each as `Selector.read` gives it. */
export function column(items: unknown, field: Selector): unknown[] {
  return itemsOf(items).map((item) => field.read(item));
}

/** The same in CEL, as two variables. */
export function celColumn(
  scope: CelScope,
  list: ListSelector,
  field: Selector,
): { now: string; old: string } {
  const name = `${field.steps.at(-1)?.name ?? "items"} of ${list.steps.at(-1)?.name}`;
  const cell = scope.cell("item", field);
  return {
    now: scope.variable(name, `${scope.records("now", list)}.map(item, ${cell})`),
    old: scope.variable(`old ${name}`, `${scope.records("old", list)}.map(item, ${cell})`),
  };
}
