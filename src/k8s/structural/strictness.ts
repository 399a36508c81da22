// Which of two values of a keyword refuses more.
import { isDeepStrictEqual as isEqual } from "node:util";
import { includesEqual, listAt } from "../../base/json/values.js";

export const BOUNDS: readonly (readonly [low: string, high: string])[] = [
  ["minimum", "maximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
  ["minProperties", "maxProperties"],
];

/** The bound that each flag modifies. */
export const BOUND_OF: ReadonlyMap<string, string> = new Map([
  ["exclusiveMinimum", "minimum"],
  ["exclusiveMaximum", "maximum"],
]);

/** Whether one value of the keyword can be called looser than another. */
export const isOrdered = (key: string): boolean => key === "enum" || BOUNDS.flat().includes(key);

const isSubset = (some: unknown, all: unknown): boolean =>
  listAt(some, []).every((one) => includesEqual(listAt(all, []), one));

/** Whether the value `now` is known to refuse all that the value `old` refuses. */
export function isAsStrict(key: string, old: unknown, now: unknown): boolean {
  if (isEqual(old, now)) return true;
  if (key === "enum" || key === "anyOf") return isSubset(now, old);
  if (key === "allOf") return isSubset(old, now);
  // The API server drops the fraction of a factor when the value is an integer, so fractions are not compared.
  if (key === "multipleOf") return Number(old) % 1 === 0 && Number(now) % Number(old) === 0;
  // Not through `Number`, which would round a big integer.
  if (BOUNDS.some(([low]) => low === key)) return (now as number) >= (old as number);
  if (BOUNDS.some(([, high]) => high === key)) return (now as number) <= (old as number);
  return BOUND_OF.has(key) && now === true;
}
