import { and, linesOf, not, or } from "../cel/logic.js";
import type { FieldError } from "../field/error.js";
import { itemsOf, MISTYPED } from "../validator/classify.js";
import { compileComparison } from "../validator/reader.js";
import type { CelScope, Check } from "../validator/rule.js";
import { isCell, keyOf, type ListSelector, type Selector, soleListOf } from "../validator/selector.js";
import { changeError } from "./change.js";
import { celColumn } from "./column.js";

interface Guarded {
  readonly list: ListSelector;
  readonly key: Selector;
  readonly fields: readonly Selector[];
  /** For each field, the fields that must all have been unset for it to be filled in. Empty: it never may. */
  readonly fillGroups: readonly (readonly Selector[])[];
  isIdentical(item: unknown, old: unknown): boolean;
}

/** Which fields of an old item may take any value: the missing and the mistyped. */
function freeFields({ fields, fillGroups }: Guarded, old: unknown): boolean[] {
  return fields.map((field, at) => {
    const group = fillGroups[at] ?? [];
    const isMissing = group.length > 0 && group.every((member) => member.read(old) === undefined);
    return isMissing || field.read(old) === MISTYPED;
  });
}

function fixedValues({ fields }: Guarded, item: unknown, free: readonly boolean[]): string {
  return JSON.stringify(fields.map((field, at) => (free[at] ? null : field.read(item))));
}

/** Tells whether an item equals any of its old namesakes, without comparing it with each. */
function namesakeTest(guarded: Guarded, namesakes: readonly unknown[]): (item: unknown) => boolean {
  const byFreedom = new Map<string, { free: boolean[]; values: Set<string> }>();
  for (const old of namesakes) {
    const free = freeFields(guarded, old);
    const group = byFreedom.get(`${free}`) ?? { free, values: new Set() };
    byFreedom.set(`${free}`, group);
    group.values.add(fixedValues(guarded, old, free));
  }
  const groups = [...byFreedom.values()];
  return (item) => groups.some(({ free, values }) => values.has(fixedValues(guarded, item, free)));
}

/** The first item of each key, and all the items of each key that is repeated. */
function byKey(
  items: readonly unknown[],
  key: Selector,
): { first: Map<unknown, unknown>; repeated: Map<unknown, unknown[]> } {
  const [first, repeated] = [new Map<unknown, unknown>(), new Map<unknown, unknown[]>()];
  for (const item of items) {
    const name = key.read(item);
    if (name === undefined || name === MISTYPED) continue;
    if (!first.has(name)) first.set(name, item);
    else if (repeated.has(name)) repeated.get(name)?.push(item);
    else repeated.set(name, [first.get(name), item]);
  }
  return { first, repeated };
}

function* changedFields(guarded: Guarded, item: unknown, index: number, old: unknown): Generator<FieldError> {
  const free = freeFields(guarded, old);
  for (const [at, field] of guarded.fields.entries()) {
    const [value, oldValue] = [field.read(item), field.read(old)];
    if (!free[at] && value !== oldValue && value !== MISTYPED)
      yield changeError(field.path.bind([index]), oldValue);
  }
}

function* changes(
  guarded: Guarded,
  items: readonly unknown[],
  oldItems: readonly unknown[],
): Generator<FieldError> {
  const { key, isIdentical } = guarded;
  let stored: ReturnType<typeof byKey> | undefined;
  const tests = new Map<unknown, (item: unknown) => boolean>();
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    const name = key.read(item);
    // Most items are where they were, and as they were.
    if (name === key.read(oldItems[index]) && isIdentical(item, oldItems[index])) continue;

    stored ??= byKey(oldItems, key);
    const [old, namesakes] = [stored.first.get(name), stored.repeated.get(name)];
    if (namesakes && !tests.has(name)) tests.set(name, namesakeTest(guarded, namesakes));
    if (old === undefined || isIdentical(item, old) || tests.get(name)?.(item)) continue;
    yield* changedFields(guarded, item, index, old);
  }
}

/** The cheap tests come first: most items are in their old place, and most others equal an old one. */
function celChanges({ list, key, fields, fillGroups }: Guarded, scope: CelScope): string {
  const [items, oldItems] = [scope.records("now", list), scope.records("old", list)];
  const oldKeys = celColumn(scope, list, key).old;
  const name = scope.cell("item", key);
  const isSame = (field: Selector): string =>
    scope.cell("item", field).equals(scope.cell("old", field), "exact");
  const isKept = (field: Selector, at: number): string => {
    const missing = (fillGroups[at] ?? []).map((member) => not(scope.cell("old", member).isSet));
    return missing.length === 0 ? isSame(field) : or(isSame(field), and(...missing));
  };

  const isChanged = and(
    name.isSet,
    `!(i < size(${oldItems}) && ${oldItems}[i] == item)`,
    `!(item in ${oldItems})`,
    `${name} in ${oldKeys}`,
    `!${oldItems}.exists(old, ${and(isSame(key), ...fields.map(isKept))})`,
  );
  const reports = fields.map(
    (field, at) => `${isKept(field, at)} ? "" : ${scope.report(changeError(field.path), "i")}`,
  );
  const namesakes = `${oldItems}.filter(old, ${isSame(key)})`;
  const lines = `${namesakes}.transformList(n, old, n == 0, [${reports.join(", ")}].join("\\n")).join("")`;
  return linesOf(`${items}.transformList(i, item, ${isChanged}, ${lines})`);
}

export function immutableInItems(
  fields: readonly Selector[],
  mayFill: readonly (readonly Selector[])[],
): Check {
  const list = soleListOf(fields, "immutable");
  const key = keyOf(list);
  if (key === undefined)
    throw new Error(`immutable() pairs items by key: declare ${list.path} with keyedList()`);
  const container = fields.find((field) => !isCell(field));
  if (container)
    throw new Error(`immutable() takes the scalar fields of an item, and ${container.path} is not one`);
  const isAmong = (field: Selector, group: readonly Selector[]): boolean =>
    group.some(({ path }) => `${path}` === `${field.path}`);
  const stray = mayFill.flat().find((field) => !isAmong(field, fields));
  if (stray) throw new Error(`${stray.path} is in mayFill, but not among the immutable fields`);

  const fillGroups = fields.map((field) => mayFill.find((group) => isAmong(field, group)) ?? []);
  const isIdentical = compileComparison(fields.map(({ read }) => read));
  const guarded: Guarded = { list, key, fields, fillGroups, isIdentical };
  return {
    reads: { list },
    shallow: true,
    needsChange: true,
    run: (values, { old }) => changes(guarded, itemsOf(values.list), itemsOf(old?.list)),
    cel: { violations: (scope) => celChanges(guarded, scope) },
  };
}
