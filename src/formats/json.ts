export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Objects may hold keys such as `constructor`, so what is inherited does not count. */
export function own(object: JsonObject, name: string): unknown {
  return Object.hasOwn(object, name) ? object[name] : undefined;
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

/** No recursion, since a value may nest thousands deep. */
export function isSameJson(first: unknown, second: unknown): boolean {
  const waiting = [first, second];
  while (waiting.length > 0) {
    const [a, b] = [waiting.pop(), waiting.pop()];
    if (a === b) continue;
    if (!isContainer(a) || !isContainer(b) || Array.isArray(a) !== Array.isArray(b)) return false;
    const keys = Object.keys(a);
    if (keys.length !== Object.keys(b).length) return false;
    for (const key of keys) waiting.push(a[key], own(b, key));
  }
  return true;
}
