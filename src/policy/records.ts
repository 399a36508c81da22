import { celString, isIdentifier } from "../cel/syntax.js";
import { type CelDialect, zeroIsSet } from "../cel/value.js";
import { itemOf, propertyOf, type Selector } from "../validator/selector.js";
import { zeroDefaulted } from "./dialect.js";

const IS_SET = " is set";

function cellName({ steps }: Selector): string {
  return steps.map(({ name }) => name.replaceAll(".", "..")).join(".");
}

function cellOf(record: string, name: string): string {
  if (name === "") return record;
  return isIdentifier(name) ? `${record}.${name}` : `${record}[${celString(name)}]`;
}

/** Reads the records that `recordsOf` makes. */
export const RECORD_DIALECT: CelDialect = {
  value: (record, selector) => cellOf(record, cellName(selector)),
  isSet: (record, selector) =>
    zeroIsSet(selector)
      ? cellOf(record, cellName(selector) + IS_SET)
      : `${cellOf(record, cellName(selector))} != ""`,
};

/** The fields of an item that are not themselves objects. */
export function leavesOf(selector: Selector): Selector[] {
  const { shape } = selector;
  if (shape.kind !== "object") return [selector];
  return [...shape.fields.keys()].flatMap((name) => leavesOf(propertyOf(selector, name)));
}

/** Deals with absent and null once, so that no rule has to. */
export function recordsOf(base: string, list: Selector, dialect: CelDialect): string {
  const item = itemOf(list);
  if (item.shape.kind !== "object") return zeroDefaulted(base, list);
  const name = list.lists.length === 0 ? "item" : `item${list.lists.length + 1}`;
  // A map literal holds one type.
  const cell = (key: string, value: string): string => `${celString(key)}: dyn(${value})`;
  const cells = leavesOf(item).flatMap((leaf) => [
    cell(
      cellName(leaf),
      leaf.shape.kind === "list" ? recordsOf(name, leaf, dialect) : zeroDefaulted(name, leaf),
    ),
    ...(zeroIsSet(leaf) ? [cell(cellName(leaf) + IS_SET, dialect.isSet(name, leaf))] : []),
  ]);
  return `${zeroDefaulted(base, list)}.map(${name}, {${cells.join(", ")}})`;
}
