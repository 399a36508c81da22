import { Fingerprints } from "../../base/json/fingerprints.js";
import { isObject, type JsonObject } from "../../base/json/values.js";
import { type FieldError, fieldError } from "../field/error.js";
import type { Path } from "../field/path.js";
import type { DescribedValue } from "./described-values.js";
import { listMapKeys } from "./keywords.js";

/** The faults of a list that is a set or a map. */
export function listKeyErrors({ value, schema, path }: DescribedValue): FieldError[] {
  if (!Array.isArray(value)) return [];
  if (schema["x-kubernetes-list-type"] === "set") return duplicatesIn(value, path);
  const names = listMapKeys(schema);
  if (!names) return [];
  const stray = value.findIndex((item) => item !== null && !isObject(item));
  if (stray >= 0)
    return [
      fieldError.invalid(path.index(stray), value[stray], "must be an object for an array of list-type map"),
    ];
  return duplicatesIn(
    value.map((item) => keyOf(item ?? {}, names)),
    path,
  );
}

function keyOf(item: JsonObject, names: readonly string[]): JsonObject {
  const present = names.filter((name) => Object.hasOwn(item, name));
  return Object.fromEntries(present.sort().map((name) => [name, item[name]]));
}

/** The API server reports only the first repeat of each key. */
function duplicatesIn(keys: readonly unknown[], path: Path): FieldError[] {
  const fingerprints = new Fingerprints();
  const counts = new Map<number, number>();
  return keys.flatMap((key, index) => {
    const id = fingerprints.json(key);
    const count = (counts.get(id) ?? 0) + 1;
    counts.set(id, count);
    return count === 2 ? fieldError.duplicate(path.index(index), key) : [];
  });
}
