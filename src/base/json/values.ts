export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a property, ignoring inherited ones, because users' objects may hold keys such as `constructor`. */
export function own(object: JsonObject, name: string): unknown {
  return Object.hasOwn(object, name) ? object[name] : undefined;
}

export function without(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

export type JsonPath = readonly (string | number)[];

export function valueAt(root: unknown, path: JsonPath): unknown {
  let value = root;
  for (const step of path) {
    if (Array.isArray(value) && typeof step === "number") value = value[step];
    else value = isObject(value) ? own(value, String(step)) : undefined;
  }
  return value;
}

export function textAt(root: unknown, path: JsonPath): string {
  const value = valueAt(root, path);
  return typeof value === "string" ? value : "";
}

export function listAt(root: unknown, path: JsonPath): readonly unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

export function isContainer(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null;
}

/** Deep equality. It does not recurse, since a value may nest thousands deep. */
export function isSameJson(first: unknown, second: unknown): boolean {
  const waiting = [first, second];
  while (waiting.length > 0) {
    const [a, b] = [waiting.pop(), waiting.pop()];
    if (a === b) continue;
    if (!isContainer(a) || !isContainer(b) || Array.isArray(a) !== Array.isArray(b)) return false;
    if (!pairMembers(a, b, waiting)) return false;
  }
  return true;
}

export function includesEqual(list: readonly unknown[], value: unknown): boolean {
  return list.some((one) => isSameJson(one, value));
}

/** A copy whose bigints are numbers. A document that is being edited keeps its big integers as bigints. */
export function withoutBigints<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value, (_, one) => (typeof one === "bigint" ? Number(one) : one)));
}

/** Appends to `pairs` the members that still have to be compared. Returns false if the two differ in size. */
function pairMembers(a: JsonObject, b: JsonObject, pairs: unknown[]): boolean {
  if (Array.isArray(a)) {
    // A list is walked by index, because `Object.keys` would make a string of each index.
    for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) pairs.push(a[at], b[at]);
    return a.length === b.length;
  }
  const keys = Object.keys(a);
  for (const key of keys) pairs.push(a[key], own(b, key));
  return keys.length === Object.keys(b).length;
}
