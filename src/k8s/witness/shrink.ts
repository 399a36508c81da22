import { isContainer, type JsonPath, valueAt } from "../../base/json/values.js";
import { type Edit, editedValue } from "../editing/edit.js";

/** A longer list or map has that size on purpose. */
const MAX_MEMBERS = 32;
const PLAIN = "a";

export function stepsInto(value: unknown): JsonPath {
  return Array.isArray(value) ? [...value.keys()] : isContainer(value) ? Object.keys(value) : [];
}

function* pathsIn(value: unknown, path: JsonPath): Generator<JsonPath> {
  const steps = stepsInto(value);
  // The last item comes first, so that removing it does not move those that are still to come.
  for (const step of steps.length > MAX_MEMBERS ? [] : steps.toReversed()) {
    yield [...path, step];
    yield* pathsIn(valueAt(value, [step]), [...path, step]);
  }
}

/** Removes each field and item without which the value still passes `test`, and makes plain each string that can be. */
export function shrunk<Value>(value: Value, test: (smaller: Value) => boolean): Value {
  let smallest = value;
  let removed: JsonPath | undefined;
  const isTaken = (edit: Edit): boolean => {
    const smaller = editedValue(smallest, [edit]) as Value;
    if (test(smaller)) smallest = smaller;
    return smallest === smaller;
  };
  for (const path of pathsIn(value, [])) {
    if (removed?.every((step, at) => path[at] === step)) continue;
    const member = valueAt(value, path);
    if (isTaken({ action: "remove", path })) removed = path;
    else if (typeof member === "string" && member !== PLAIN && member !== "")
      isTaken({ action: "set", path, value: PLAIN });
  }
  return smallest;
}
