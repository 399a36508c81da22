import { isObject, type JsonObject } from "../../base/json/values.js";
import { hasDefault, itemSchema, memberSchema, propertiesOf } from "./keywords.js";

/**
 * Returns a copy with defaults for what is absent, or null and not nullable.
 * Such a null with no default is removed, except from a list.
 */
export function withDefaults(given: unknown, schema: JsonObject | undefined): unknown {
  if (!schema) return given;
  const value = given === null && schema.nullable !== true ? defaultOf(schema) : given;
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, itemSchema(schema)));
  if (!isObject(value)) return value;

  const members: [string, unknown][] = [];
  for (const [name, member] of Object.entries(value)) {
    const below = memberSchema(schema, name);
    const filled = withDefaults(member, below);
    if (filled !== null || !below || below.nullable === true) members.push([name, filled]);
  }
  for (const [name, below] of defaultedProperties(schema))
    if (!Object.hasOwn(value, name)) members.push([name, withDefaults(defaultOf(below), below)]);
  // Unlike assignment, this makes `__proto__` a key like any other.
  return Object.fromEntries(members);
}

function defaultOf(schema: JsonObject): unknown {
  return structuredClone(schema.default ?? null);
}

function defaultedProperties(schema: JsonObject): [string, JsonObject][] {
  return Object.entries(propertiesOf(schema)).filter(
    (entry): entry is [string, JsonObject] => isObject(entry[1]) && hasDefault(entry[1]),
  );
}
