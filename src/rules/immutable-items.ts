import { and, linesOf, not, or } from "../cel/logic.js";
import type { FieldError } from "../field/error.js";
import { itemsOf, MISTYPED, readShallow } from "../validator/read.js";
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
}

/** Which fields of an old item may take any value: the missing and the mistyped. */
function freeFields({ fields, fillGroups }: Guarded, old: unknown): boolean[] {
  return fields.map((field, at) => {
    const group = fillGroups[at] ?? [];
    const isMissing = group.length > 0 && group.every((member) => readShallow(old, member) === undefined);
    return isMissing || readShallow(old, field) === MISTYPED;
  });
}

function fixedValues({ fields }: Guarded, item: unknown, free: readonly boolean[]): string {
  return JSON.stringify(fields.map((field, at) => (free[at] ? null : readShallow(item, field))));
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

function byKey(items: unknown, key: Selector): Map<unknown, unknown[]> {
  const groups = new Map<unknown, unknown[]>();
  for (const item of itemsOf(items)) {
    const name = readShallow(item, key);
    if (name === undefined || name === MISTYPED) continue;
    const group = groups.get(name);
    if (group === undefined) groups.set(name, [item]);
    else group.push(item);
  }
  return groups;
}

function isIdentical({ fields }: Guarded, item: unknown, old: unknown): boolean {
  for (const field of fields) if (readShallow(item, field) !== readShallow(old, field)) return false;
  return true;
}

function* changedFields(guarded: Guarded, item: unknown, index: number, old: unknown): Generator<FieldError> {
  const free = freeFields(guarded, old);
  for (const [at, field] of guarded.fields.entries()) {
    const [value, oldValue] = [readShallow(item, field), readShallow(old, field)];
    if (!free[at] && value !== oldValue && value !== MISTYPED)
      yield changeError(field.path.bind([index]), oldValue);
  }
}

function* changes(guarded: Guarded, items: unknown, oldItems: unknown): Generator<FieldError> {
  const stored = byKey(oldItems, guarded.key);
  const tests = new Map<unknown, (item: unknown) => boolean>();
  for (const [index, item] of itemsOf(items).entries()) {
    const namesakes = stored.get(readShallow(item, guarded.key));
    if (namesakes === undefined || isIdentical(guarded, item, namesakes[0])) continue;
    const equalsAny = tests.get(namesakes) ?? namesakeTest(guarded, namesakes);
    tests.set(namesakes, equalsAny);
    if (!equalsAny(item)) yield* changedFields(guarded, item, index, namesakes[0]);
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
  const guarded: Guarded = { list, key, fields, fillGroups };
  return {
    reads: { list },
    shallow: true,
    run: (values, { old }) => changes(guarded, values.list, old?.list),
    cel: { violations: (scope) => celChanges(guarded, scope) },
  };
}
