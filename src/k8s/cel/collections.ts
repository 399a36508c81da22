// Lists, maps, sets and optionals.
import { equals, includes, isSameItem } from "./equality.js";
import { callLibrary } from "./library.js";
import { type Overload, overload } from "./overload.js";
import { CannotRun, Dict, fail, isPresent, type Key, List, optional, type Value } from "./values.js";

export function isLess(a: Value, b: Value): boolean {
  // Go compares the bytes of UTF-8, and JavaScript the units of UTF-16.
  if (typeof a === "string" && typeof b === "string")
    return Buffer.compare(Buffer.from(a), Buffer.from(b)) < 0;
  return (callLibrary("_<_", [a, b]) ?? fail("no such overload")) as boolean;
}

/** A set takes only the items that it lacks. In a list that is a map, an item replaces the one with its key. */
function joined(a: List, b: List): List {
  const [{ identity }, items] = [a, a.identity ? a.values : []];
  if (identity === undefined) return new List([...a.items, ...b.items]);
  for (const item of b.values) {
    const at = items.findIndex((one) => isSameItem(identity, one, item));
    items[at < 0 ? items.length : at] = item;
  }
  return new List(items, identity);
}

function extreme(name: string, isBetter: (a: Value, b: Value) => boolean): Overload {
  return overload(`.${name}`, ["list"], ({ values }) =>
    values.length === 0
      ? fail(`${name} called on empty list`)
      : values.reduce((best, one) => (isBetter(one, best) ? one : best)),
  );
}

function isZero(value: Value): boolean {
  if (value instanceof List) return value.items.length === 0;
  if (value instanceof Dict && !value.isObject) return value.entries.size === 0;
  if (typeof value === "object" && value !== null) throw new CannotRun("it asks whether an object is zero");
  return !value;
}

const holdsAll = (a: List, b: List): boolean => {
  const own = a.values;
  return b.values.every((item) => includes(own, item));
};

export const COLLECTIONS: readonly Overload[] = [
  ...["size", ".size"].flatMap((name) => [
    overload(name, ["list"], ({ items }) => BigInt(items.length)),
    overload(name, ["map"], ({ entries }) => BigInt(entries.size)),
  ]),
  overload("_==_", ["any", "any"], equals),
  overload("_!=_", ["any", "any"], (a, b) => !equals(a, b)),
  overload("_in_", ["any", "list"], (item, list) => includes(list.values, item)),
  overload("_in_", ["any", "map"], (key, { entries }) => isPresent(entries.get(key as Key))),
  overload("_+_", ["list", "list"], joined),
  overload("dyn", ["any"], (value) => value),
  overload(".isSorted", ["list"], ({ values }) =>
    values.every((one, at) => at === 0 || !isLess(one, values[at - 1] as Value)),
  ),
  overload(".sum", ["list"], ({ values: [first, ...rest] }) =>
    rest.reduce((sum: Value, one) => callLibrary("_+_", [sum, one]) ?? fail("no such overload"), first ?? 0n),
  ),
  extreme("min", isLess),
  extreme("max", (a, b) => isLess(b, a)),
  overload(".indexOf", ["list", "any"], ({ values }, item) =>
    BigInt(values.findIndex((one) => equals(one, item))),
  ),
  overload(".lastIndexOf", ["list", "any"], ({ values }, item) =>
    BigInt(values.findLastIndex((one) => equals(one, item))),
  ),
  overload("sets.contains", ["list", "list"], holdsAll),
  overload("sets.equivalent", ["list", "list"], (a, b) => holdsAll(a, b) && holdsAll(b, a)),
  overload("sets.intersects", ["list", "list"], ({ values }, b) =>
    b.values.some((item) => includes(values, item)),
  ),
  overload("optional.of", ["any"], optional),
  overload("optional.none", [], () => optional(undefined)),
  overload("optional.ofNonZeroValue", ["any"], (value) => optional(isZero(value) ? undefined : value)),
  overload(".hasValue", ["optional"], (value) => value !== undefined),
  overload(".value", ["optional"], (value) =>
    value === undefined ? fail("optional.none() dereference") : value,
  ),
  overload(".first", ["list"], ({ values }) => optional(values[0])),
  overload(".last", ["list"], ({ values }) => optional(values.at(-1))),
];
