import type { Cidr } from "../../base/formats/cidr.js";
import { compareQuantities, type Quantity } from "../../base/formats/quantity.js";
import { compareSemvers, type Semver } from "../../base/formats/semver.js";
import { callLibrary } from "./library.js";
import { step } from "./steps.js";
import { Dict, List, Opaque, read, type Value } from "./values.js";

export const includes = (list: readonly Value[], value: Value): boolean =>
  list.some((item) => equals(value, item));

/** For two items of a list that is a set or a map. */
export function isSameItem(identity: NonNullable<List["identity"]>, a: Value, b: Value): boolean {
  if (identity === "set" || !(a instanceof Dict && b instanceof Dict)) return equals(a, b);
  return identity.every((key) => a.entries.get(key) === b.entries.get(key));
}

/** Only the left list's type counts, as in the API server. */
function equalLists(a: List, b: List): boolean {
  if (a.items.length !== b.items.length) return false;
  const [own, other] = [a.values, b.values];
  if (own.every((item, at) => equals(item, other[at] as Value))) return true;
  return a.identity !== undefined && other.every((item) => includes(own, item));
}

function equalDicts({ entries: a }: Dict, { entries: b }: Dict): boolean {
  return (
    a.size === b.size &&
    [...a].every(([key, member]) => b.has(key) && equals(read(member), read(b.get(key) ?? null)))
  );
}

function equalContents(type: string, a: unknown, b: unknown): boolean {
  if (type === "quantity") return compareQuantities(a as Quantity, b as Quantity) === 0;
  if (type === "semver") return compareSemvers(a as Semver, b as Semver) === 0;
  if (type === "ip" || type === "cidr") {
    const [first, second] = [a, b].map((one) => `${(one as Cidr).address}/${(one as Cidr).prefix}`);
    return first === second;
  }
  return a === undefined || b === undefined ? a === b : equals(a as Value, b as Value);
}

export function equals(a: Value, b: Value): boolean {
  step();
  if (a instanceof List) return b instanceof List && equalLists(a, b);
  if (a instanceof Dict) return b instanceof Dict && equalDicts(a, b);
  if (a instanceof Opaque)
    return b instanceof Opaque && a.type === b.type && equalContents(a.type, a.content, b.content);
  if (b instanceof List || b instanceof Dict || b instanceof Opaque) return false;
  return typeof a === typeof b && typeof a !== "object" ? a === b : callLibrary("_==_", [a, b]) === true;
}
