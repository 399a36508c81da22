import { isObject } from "../json/values.js";
import { type Cel, call, doubleLiteral, list, literal, method, node, select } from "./tree.js";

/** The value at the end of `names`, or `fallback` if any of them is missing. */
export function celAt(base: Cel, names: readonly string[], fallback: Cel): Cel {
  return names.length === 0
    ? base
    : method(
        names.reduce((parent, name) => select(parent, name, "?"), base),
        "orValue",
        fallback,
      );
}

export function celObject(members: Readonly<Record<string, Cel>>): Cel {
  // All the values of a CEL map must have one type.
  return node(
    "map",
    "",
    Object.entries(members).flatMap(([name, value]) => [literal(name), call("dyn", value)]),
  );
}

/** A JSON value as a constant. */
export function celJson(value: unknown): Cel {
  if (Array.isArray(value)) return list(...value.map((item) => call("dyn", celJson(item))));
  if (isObject(value))
    return celObject(Object.fromEntries(Object.entries(value).map(([name, one]) => [name, celJson(one)])));
  const isDouble = typeof value === "number" && !Number.isSafeInteger(value);
  return isDouble ? doubleLiteral(value) : literal((value ?? null) as string | number | boolean | null);
}
