import { and } from "../cel/logic.js";
import { type FieldError, fieldError } from "../field/error.js";
import { itemsOf, MISTYPED } from "../validator/classify.js";
import { type Selected, selectorOf } from "../validator/field.js";
import type { CelScope, Rule } from "../validator/rule.js";
import { isCell, soleListOf } from "../validator/selector.js";
import { celColumn, column } from "./column.js";
import { mention, nameOf } from "./wording.js";

/** No two items of a list have the same value in `field`. A duplicate is forgiven up to its old count. */
export function unique(field: Selected<string>): Rule {
  const selector = selectorOf(field);
  const list = soleListOf([selector], "unique");
  if (!isCell(selector))
    throw new Error(`unique() takes an item or a plain field of one, unlike ${selector.path}`);
  const advice = `each ${nameOf(field)} may be used only once`;

  function* duplicates(items: readonly unknown[]): Generator<FieldError> {
    const seen = new Set<unknown>();
    for (let index = 0; index < items.length; index++) {
      const value = selector.read(items[index]);
      if (value === undefined || value === MISTYPED) continue;
      const before = seen.size;
      if (seen.add(value).size === before)
        yield fieldError.duplicate(selector.path.bind([index]), value, advice);
    }
  }

  function withinOldCount(oldItems: unknown): (error: FieldError) => boolean {
    const spare = new Map<unknown, number>();
    for (const value of column(oldItems, selector)) spare.set(value, (spare.get(value) ?? -1) + 1);
    return ({ value }) => {
      const left = spare.get(value) ?? 0;
      spare.set(value, left - 1);
      return left > 0;
    };
  }

  function violations(scope: CelScope): string {
    const { now, old } = celColumn(scope, list, selector);
    const isSurplus = and(
      ...(selector.slot === "property" ? ['value != ""'] : []),
      `${now}.indexOf(value) < i`,
      `size(${now}.transformList(j, other, j <= i && other == value, j)) > size(${old}.filter(other, other == value))`,
    );
    const report = scope.report(fieldError.duplicate(selector.path, undefined, advice), "i");
    return `${now}.transformList(i, value, ${isSurplus}, ${report})`;
  }

  return {
    description: `${mention([field])} must be unique.`,
    sort: "state",
    severity: "deny",
    checks: [
      {
        reads: { list },
        shallow: true,
        run: (values) => duplicates(itemsOf(values.list)),
        unchanged: (_, old) => withinOldCount(old.list),
        cel: { violations },
      },
    ],
  };
}
