// The strings, numbers and booleans that are worth trying for a field, the plainest first.
import { type JsonObject, listAt } from "../../base/json/values.js";
import { settingOf, valuesOf } from "../structural/keyword-table.js";
import { branchesOf, typesOf } from "../structural/keywords.js";
import { type Clue, escaped } from "./hints.js";
import { shortestTexts } from "./texts.js";

/** No longer string is tried. An object that held one would not be a small example. */
const MAX_LENGTH = 500_000;
const MAX_STATED = 200;
const MAX_PATTERNS = 16;

const uuid = (version: number): string => `123e4567-e89b-${version}2d3-a456-426614174000`;

/** By the name of a format without its hyphens. */
const EXAMPLES: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    bsonobjectid: ["507f1f77bcf86cd799439011"],
    byte: ["YQ=="],
    cidr: ["10.0.0.0/8", "2001:db8::/32"],
    creditcard: ["4111111111111111"],
    date: ["2025-01-01", "2025-02-01"],
    datetime: ["2025-01-01T00:00:00Z", "2025-02-01T00:00:00Z"],
    duration: ["1s", "1h", "100h"],
    email: ["a@example.com"],
    hexcolor: ["#fff"],
    hostname: ["example.com"],
    ipv4: ["10.0.0.1"],
    ipv6: ["2001:db8::1"],
    isbn: ["0321751043"],
    isbn10: ["0321751043"],
    isbn13: ["9780321751041"],
    mac: ["00:00:5e:00:53:01"],
    rgbcolor: ["rgb(0,0,0)"],
    ssn: ["111-11-1111"],
    uri: ["https://example.com", "/a"],
    uuid: [uuid(1)],
    uuid3: [uuid(3)],
    uuid4: [uuid(4)],
    uuid5: [uuid(5)],
  }),
);

/** The last ones are for the functions of CEL that parse a string. */
const TEXTS = ["b", "", "A", "0", "-", "a b", "a-0", "a.b", "a/b", "é", "1", "1Gi", "50%", "1.2.3"].concat(
  ["duration", "ipv4", "ipv6", "cidr", "uri", "datetime"].flatMap((format) => EXAMPLES.get(format) ?? []),
);

/** Past 2^31 and past the largest float, for the formats `int32` and `float`. */
const NUMBERS = [1, 0, 2, -1, 0.5, 1000, 2 ** 31, 1e39];

const numberAt = (schema: JsonObject, key: string, otherwise: number): number =>
  Number(settingOf(schema, key) ?? otherwise);

/** The lengths or sizes next to the numbers among the clues. */
export function sizesNear(clues: readonly Clue[]): number[] {
  return clues
    .flatMap(({ value }) => (Number.isInteger(value) ? [-1, 0, 1].map((step) => Number(value) + step) : []))
    .filter((size) => size >= 0);
}

/** A pattern that matches just the strings among the clues, to find a string that is none of them. */
function anyStated(texts: readonly string[]): string {
  return `^(${texts.slice(0, MAX_STATED).map(escaped).join("|")})$`;
}

/** The first pattern is that of the change, so it is also tried beside each of the others. */
function patternSets(clues: readonly Clue[]): string[][] {
  const [first, ...others] = [...new Set(clues.flatMap(({ pattern }) => pattern ?? []))].slice(
    0,
    MAX_PATTERNS,
  );
  return first === undefined ? [] : [[first], ...others.map((other) => [first, other])];
}

function textsFor(schema: JsonObject, clues: readonly Clue[]): string[] {
  const required = valuesOf("pattern", schema).filter((one) => typeof one === "string");
  const [shortest, longest] = [numberAt(schema, "minLength", 0), numberAt(schema, "maxLength", MAX_LENGTH)];
  const find = (length: number, optional: readonly string[] = []): readonly string[] =>
    shortestTexts({
      required,
      optional,
      minLength: Math.max(shortest, length),
      maxLength: Math.min(longest, MAX_LENGTH),
    }).texts;
  const formats = [schema, ...branchesOf(schema, "anyOf"), ...branchesOf(schema, "oneOf")].flatMap((one) =>
    valuesOf("format", one),
  );
  const stated = clues.map(({ value }) => value).filter((value) => typeof value === "string");
  const lengths = [...new Set(sizesNear(clues))].filter((length) => length < MAX_LENGTH);
  const ofLength = (length: number): readonly string[] =>
    formats.includes("byte") ? ["YWFh".repeat(Math.ceil(length / 4))] : find(length);
  return [
    ...formats.flatMap((format) => EXAMPLES.get(`${format}`.replaceAll("-", "")) ?? []),
    ...find(1),
    ...stated,
    ...patternSets(clues).flatMap((patterns) => find(1, patterns)),
    ...lengths.flatMap(ofLength),
    ...(required.length > 0 ? find(1, [anyStated(stated)]) : []),
    ...TEXTS,
  ];
}

function numbersFor(schema: JsonObject, clues: readonly Clue[]): number[] {
  const factor = numberAt(schema, "multipleOf", 1);
  const [low, high] = [numberAt(schema, "minimum", Number.NaN), numberAt(schema, "maximum", Number.NaN)];
  const marks = [...clues.map(({ value }) => value), low, high, 0].filter(Number.isFinite) as number[];
  const near = marks.flatMap((mark) => {
    const multiple = Math.round(mark / factor) * factor;
    return [
      mark,
      multiple,
      multiple + factor,
      multiple - factor,
      mark + 0.5,
      mark - 0.5,
      (mark + low) / 2,
      (mark + high) / 2,
    ];
  });
  // JSON has no negative zero, and a larger integer would be rounded.
  return [
    1,
    ...near.filter((one) => Math.abs(one) <= Number.MAX_SAFE_INTEGER).map((one) => one + 0),
    ...NUMBERS,
  ];
}

/** Not all of them are valid. A schema with no type also gets an empty list and an empty object. */
export function scalarsFor(schema: JsonObject, clues: readonly Clue[]): unknown[] {
  if (settingOf(schema, "enum")) return [...listAt(schema, ["enum"])];
  const types = typesOf(schema);
  const has = (...some: readonly string[]): boolean =>
    types.length === 0 || some.some((one) => types.includes(one));
  return [
    ...new Set([
      ...(has("integer", "number") ? numbersFor(schema, clues) : []),
      ...(has("string") ? textsFor(schema, clues) : []),
      ...(has("boolean") ? [true, false] : []),
      ...(types.length === 0 ? [{}, []] : []),
    ]),
  ];
}

const RANGES = ["abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"];

/** Counts up from a text's end, keeping each character a letter or a digit, so that a pattern still matches. */
function counted(text: string, serial: number): string {
  const characters = [...text];
  let rest = serial;
  for (let at = characters.length - 1; at >= 0 && rest > 0; at--) {
    const range = RANGES.find((one) => one.includes(characters[at] as string));
    if (range === undefined) continue;
    const sum = range.indexOf(characters[at] as string) + rest;
    [characters[at], rest] = [range[sum % range.length] as string, Math.floor(sum / range.length)];
  }
  return rest > 0 ? "" : characters.join("");
}

/** Values like `plain` that differ for each `serial`, for the items of a long list. */
export function serialScalars(schema: JsonObject, plain: unknown, serial: number): unknown[] {
  const options = listAt(schema, ["enum"]);
  if (options.length > 0) return [options[serial % options.length]];
  if (typeof plain === "number") return [plain + serial * numberAt(schema, "multipleOf", 1)];
  if (typeof plain !== "string") return [serial % 2 === 0];
  const letters = counted("aaa", serial);
  return [plain + serial, plain + letters, plain + letters.toUpperCase(), counted(plain, serial)];
}
