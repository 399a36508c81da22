// What the keywords of a CRD's schema mean to a merge.
import { isDeepStrictEqual as isEqual } from "node:util";
import { isObject, type JsonObject, listAt } from "../../../base/json/values.js";
import { JUNCTORS } from "../../../k8s/structural/keywords.js";

export const BOUNDS: readonly (readonly [low: string, high: string])[] = [
  ["minimum", "maximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
  ["minProperties", "maxProperties"],
];

/** The bound that each flag modifies. A flag is meaningless beside a bound from the other CRD. */
export const BOUND_OF: ReadonlyMap<string, string> = new Map([
  ["exclusiveMinimum", "minimum"],
  ["exclusiveMaximum", "maximum"],
]);

/** Keywords that only refuse objects. The others also affect merging and storage, so the generated CRD decides those. */
export const VALIDATION: readonly string[] = [
  ...BOUNDS.flat(),
  ...BOUND_OF.keys(),
  ...JUNCTORS,
  ...["multipleOf", "uniqueItems", "pattern", "enum", "format"],
];

/** Keywords that make a schema accept more, so gaining one loses validation. */
export const PERMISSIONS: readonly string[] = ["nullable", "x-kubernetes-preserve-unknown-fields"];

export const DOCUMENTATION: readonly string[] = ["description", "title", "example", "externalDocs"];

export const includesEqual = (list: readonly unknown[], value: unknown): boolean =>
  list.some((one) => isEqual(one, value));

/** Whether a keyword's new value is known to refuse all that its old value refused. */
export function isAsStrict(key: string, old: unknown, now: unknown): boolean {
  if (isEqual(old, now)) return true;
  if (key === "enum") return listAt(now, []).every((value) => includesEqual(listAt(old, []), value));
  if (key === "multipleOf") return Number(now) % Number(old) === 0;
  if (key === "allOf") return listAt(old, []).every((branch) => includesEqual(listAt(now, []), branch));
  // Not through `Number`, which would round a big integer.
  if (BOUNDS.some(([low]) => low === key)) return (now as number) >= (old as number);
  if (BOUNDS.some(([, high]) => high === key)) return (now as number) <= (old as number);
  return BOUND_OF.has(key) && now === true;
}

/** Whether one value of the keyword can be called looser than another. */
export const isOrdered = (key: string): boolean => key === "enum" || BOUNDS.flat().includes(key);

/** What a schema sets a keyword to, by itself or in its `allOf`. */
export function valuesOf(key: string, schema: unknown): unknown[] {
  if (!isObject(schema)) return [];
  const inner = listAt(schema, ["allOf"]).flatMap((branch) => valuesOf(key, branch));
  return schema[key] === undefined ? inner : [schema[key], ...inner];
}

export function without(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}
