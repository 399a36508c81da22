// What the API server charges for each function and operator, and what it knows of the result.
import {
  type CelType,
  DYN,
  FREE,
  itemOf,
  joined,
  listOf,
  OTHER,
  optionalOf,
  SCALAR,
  STRING,
} from "./types.js";

export interface Operand {
  readonly type: CelType;
  readonly size: number;
  /** The size of a list's items by its schema. */
  readonly schemaItemSize: number;
  /** The size of the items of a list or a map that the rule itself has built. */
  readonly itemSize: number | undefined;
  readonly literal: unknown;
}

export interface Charge {
  readonly cost: number;
  readonly type: CelType;
  readonly size?: number | undefined;
  readonly itemSize?: number | undefined;
}

/** A method's target is its first operand. */
type Price = (first: Operand, second: Operand, third: Operand) => Charge;

const PARSED: CelType = { kind: "parsed" };
const STRINGS = listOf(STRING);

/** Reading ten bytes costs 1. */
const scan = (size: number): number => Math.ceil(size * 0.1);
const search = (text: Operand, pattern: Operand): number => scan(text.size + 1) * Math.ceil(pattern.size / 4);
const test = (cost: number): Charge => ({ cost, type: SCALAR });
const giving = (type: CelType): Charge => ({ cost: 1, type });

const is = ({ type }: Operand, ...kinds: readonly CelType["kind"][]): boolean => kinds.includes(type.kind);
const mayBeText = (operand: Operand): boolean => is(operand, "string", "bytes", "dyn");
/** Where the types are not known, the dearest function that could be meant counts. */
const leastFor = (a: Operand, b: Operand): number => Number(is(a, "dyn") && is(b, "dyn"));
const comparing = (a: Operand, b: Operand): number => scan(Math.min(a.size, b.size));
const parsing = (text: Operand): number => (is(text, "string", "dyn") ? scan(text.size) : 0);

export const largerItem = (a: Operand, b: Operand): number | undefined =>
  a.itemSize === undefined || b.itemSize === undefined ? undefined : Math.max(a.itemSize, b.itemSize);

const add: Price = (a, b) => {
  const [size, type] = [a.size + b.size, is(a, "dyn") ? b.type : a.type];
  if (type.kind === "list")
    return {
      cost: 1,
      type: is(b, "list") ? joined(type, b.type) : type,
      size,
      itemSize: largerItem(a, b),
    };
  if (!mayBeText(a) || !mayBeText(b)) return test(1);
  return { cost: Math.max(leastFor(a, b), scan(size)), type: { kind: type.kind }, size };
};

const equals: Price = (a, b) => {
  if (is(a, "url") && is(b, "url")) return test(scan(b.size < 2 ** 63 ? b.size : 1));
  return test(is(a, "parsed") && is(b, "parsed") ? 1 : comparing(a, b));
};

function traversal(target: Operand): number {
  if (!is(target, "list")) return scan(target.size);
  const isOfTexts = ["string", "bytes"].includes(itemOf(target.type).kind);
  return target.size * (1 + (isOfTexts ? scan(target.schemaItemSize) : 0));
}

const replace: Price = ({ size }, old, by) => {
  const shortest = old.literal === undefined ? 0 : old.size;
  const longer = shortest === 0 ? (size + 1) * by.size + size : Math.ceil(size / shortest) * by.size;
  return {
    cost: Math.ceil(size * 0.2),
    type: STRING,
    size: shortest > 0 && by.size <= shortest ? size : longer,
  };
};

const join: Price = (list, separator) => {
  const size =
    (is(list, "list") ? list.size * list.schemaItemSize : 0) +
    (separator?.size ?? 0) * Math.max(0, list.size - 1);
  return { cost: scan(size), type: STRING, size };
};

const rows = (names: string, price: Price): [string, Price][] =>
  names.split(" ").map((name) => [name, price]);

const FORMATS =
  "dns1123Label dns1123Subdomain dns1035Label qualifiedName dns1123LabelPrefix dns1123SubdomainPrefix dns1035LabelPrefix labelValue uri uuid byte date datetime";

/** A method's name starts with a dot. A function that is not here costs 1 and gives a scalar. */
export const PRICES: ReadonlyMap<string, Price> = new Map([
  ...rows("&& ||", () => test(0)),
  ...rows("+", add),
  ...rows("==", equals),
  ...rows("!=", (a, b) => test(comparing(a, b))),
  ...rows("< <= > >=", (a, b) =>
    test(mayBeText(a) && mayBeText(b) ? Math.max(leastFor(a, b), comparing(a, b)) : 1),
  ),
  ...rows("in", (_, all) => test(is(all, "map") ? 1 : Math.max(all.size, Number(is(all, "dyn"))))),

  ...rows("dyn", ({ size, itemSize }) => ({ cost: 1, type: DYN, size, itemSize })),
  ...rows("type", () => giving(OTHER)),
  ...rows("string", (value) =>
    is(value, "bytes", "dyn")
      ? { cost: Math.max(Number(is(value, "dyn")), scan(value.size)), type: STRING, size: value.size }
      : giving(STRING),
  ),
  ...rows("bytes", (text) =>
    is(text, "bytes")
      ? giving({ kind: "bytes" })
      : { cost: scan(text.size), type: { kind: "bytes" }, size: 4 * text.size },
  ),

  ...rows(".startsWith .endsWith", (_, part) => test(scan(part.size))),
  ...rows(".contains", (text, part) => test(scan(text.size) * scan(part.size))),
  ...rows(".matches", (text, pattern) => test(search(text, pattern))),
  ...rows(".find", (text, pattern) => ({ cost: search(text, pattern), type: STRING, size: text.size })),
  ...rows(".findAll", (text, pattern) => ({ cost: search(text, pattern), type: STRINGS, size: text.size })),
  ...rows(".lowerAscii .upperAscii .substring .trim", ({ size }) => ({
    cost: scan(size),
    type: STRING,
    size,
  })),
  ...rows(".split", ({ size }, _, limit) => ({
    cost: Math.ceil(size * 0.2),
    type: STRINGS,
    size: typeof limit?.literal === "number" ? (limit.literal < 0 ? 2 ** 64 : limit.literal) : size,
  })),
  ...rows(".replace", replace),
  ...rows(".join", join),
  ...rows(".format", ({ size }) => ({ cost: scan(size), type: STRING })),
  ...rows("strings.quote", ({ size }) => ({ cost: scan(size), type: STRING, size: 2 * size + 2 })),
  ...rows(".charAt .getScheme .getHost .getHostname .getPort .getEscapedPath", () => giving(STRING)),

  ...rows(".isSorted .indexOf .lastIndexOf .sum", (target) => test(traversal(target))),
  ...rows(".min .max", (list) => ({ cost: traversal(list), type: itemOf(list.type) })),
  ...rows("sets.contains sets.intersects", (a, b) => test(1 + a.size * b.size)),
  ...rows("sets.equivalent", (a, b) => test(1 + 2 * a.size * b.size)),
  // Only releases after 1.34 let a CRD use these, and their prices have not been compared with an API server's.
  ...rows(".reverse .slice", ({ type, size }) => ({ cost: 11 + size, type, size })),
  ...rows(".distinct .sort", ({ type, size }) => ({ cost: 11 + 2 * size * size, type, size })),

  ...rows("optional.of optional.ofNonZeroValue", ({ type }) => giving(optionalOf(type))),
  ...rows("optional.none", () => giving(optionalOf(FREE))),
  ...rows(".first .last", ({ type }) => giving(optionalOf(itemOf(type)))),
  ...rows(".value", ({ type }) => giving(itemOf(type))),
  ...rows(".orValue", ({ type }, other) => giving(joined(itemOf(type), other.type))),
  ...rows(".or", ({ type }, other) => giving(joined(type, other.type))),
  ...rows("optional.unwrap .unwrapOpt", ({ type }) => giving(listOf(itemOf(itemOf(type))))),

  ...rows("url", ({ size }) => ({ cost: scan(size), type: { kind: "url" }, size })),
  ...rows(".getQuery", () => giving({ kind: "map", item: STRINGS })),
  ...rows("ip cidr quantity semver", ({ size }) => ({ cost: scan(size), type: PARSED })),
  ...rows("isIP isCIDR isQuantity isSemver", ({ size }) => test(scan(size))),
  ...rows(".ip .masked .add .sub", () => giving(PARSED)),
  ...rows("ip.isCanonical", ({ size }) => test(Math.ceil(size * 0.2))),
  ...rows(".containsIP", (_, address) => test(4 + parsing(address))),
  ...rows(".containsCIDR", (_, range) => test(7 + parsing(range))),
  ...rows(FORMATS.replace(/\w+/g, "format.$&"), () => giving(OTHER)),
  ...rows("format.named", () => giving(optionalOf(OTHER))),
  ...rows(".validate", (_, text) => ({ cost: 32 * scan(text.size), type: optionalOf(STRINGS) })),
]);
