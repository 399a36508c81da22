import { isDeepStrictEqual as isEqual } from "node:util";
import { isObject, valueAt } from "../formats/json.js";
import { brief, type MergeLog, type Trio } from "./merge-log.js";

export function member(trio: Trio, key: string): Trio {
  return {
    existing: valueAt(trio.existing, [key]),
    generated: valueAt(trio.generated, [key]),
    base: valueAt(trio.base, [key]),
    existingPath: [...trio.existingPath, key],
    generatedPath: [...trio.generatedPath, key],
  };
}

export function keysOf({ existing, base }: Pick<Trio, "existing" | "base">): string[] {
  return [...new Set([existing, base].flatMap((one) => (isObject(one) ? Object.keys(one) : [])))];
}

export function keep(trio: Trio, place: string, name: string, log: MergeLog): void {
  log.carry(trio);
  log.note(
    "kept",
    place,
    trio.existing === undefined ? `the removal of ${name}` : `${name}: ${brief(trio.existing)}`,
  );
}

export function override({ existing, generated }: Trio, place: string, name: string, log: MergeLog): void {
  log.note("overridden", place, `${name}: ${brief(existing)} by ${brief(generated)}`);
}

/** Three-way, for anything but validation: a hand edit stays, unless the generator changed the same value. */
export function mergeHandEdits(trio: Trio, place: string, name: string, log: MergeLog): void {
  const { existing, generated, base } = trio;
  if (isEqual(existing, base) || isEqual(existing, generated)) return;
  if (isObject(existing) && isObject(generated)) {
    for (const key of keysOf(trio)) mergeHandEdits(member(trio, key), place, `${name}.${key}`, log);
  } else if (generated === undefined || isEqual(generated, base)) {
    keep(trio, place, name, log);
  } else {
    override(trio, place, name, log);
  }
}
