// Whether the old schema of a field already refused all that a new keyword refuses.

import { isObject, type JsonObject, listAt } from "../../base/json/values.js";
import { formatOf } from "../structural/formats.js";
import { roleOf, settingOf, valuesOf } from "../structural/keyword-table.js";
import { typeOf } from "../structural/keywords.js";
import { othersNode, propertyNames, type SchemaNode } from "../structural/nodes.js";
import { isAsStrict } from "../structural/strictness.js";
import { shortestTexts } from "../witness/texts.js";
import { followsByPresence } from "./presence.js";

/** A bound of a number with its `exclusive` flag. For integers, `> 0` is `>= 1`. */
function reach(
  schema: JsonObject,
  key: "minimum" | "maximum",
  isInteger: boolean,
): [bound: number, isOpen: boolean] {
  const sign = key === "maximum" ? 1 : -1;
  const isOpen = schema[key === "maximum" ? "exclusiveMaximum" : "exclusiveMinimum"] === true;
  const bound = Number(settingOf(schema, key) ?? sign * Number.POSITIVE_INFINITY);
  // The API server drops the fraction of a bound when the value is an integer.
  return isInteger ? [sign * Math.trunc(bound) - Number(isOpen), false] : [sign * bound, isOpen];
}

function isWithin(old: JsonObject, demands: JsonObject, key: "minimum" | "maximum"): boolean {
  return (typeOf(old) === "number" ? [true, false] : [true]).every((isInteger) => {
    const [[was, wasOpen], [now, isOpen]] = [reach(old, key, isInteger), reach(demands, key, isInteger)];
    return was < now || (was === now && (wasOpen || !isOpen));
  });
}

/** Whether the old patterns and lengths leave no string whose length is between the two. */
function hasNoText(old: JsonObject, from: number, to: number): boolean {
  const { texts, isComplete } = shortestTexts({
    required: valuesOf("pattern", old) as string[],
    minLength: Math.max(from, Number(old.minLength ?? 0)),
    maxLength: Math.min(to, Number(old.maxLength ?? to)),
  });
  return isComplete && texts.length === 0;
}

/** A branch with its order, its descriptions and its implied values taken out. */
export function normalized(key: string, value: unknown): unknown {
  const sorted = (items: readonly unknown[]): string[] => items.map((item) => JSON.stringify(item)).sort();
  if (Array.isArray(value))
    return sorted(
      key === "enum" || key === "required" ? value : value.map((branch) => normalized("", branch)),
    );
  if (!isObject(value)) return value;
  const isKept = (name: string): boolean =>
    key === "properties" || (roleOf(name) !== "documentation" && settingOf(value, name) !== undefined);
  const names = Object.keys(value).filter(isKept).sort();
  return names.map((name) => [name, normalized(key === "properties" ? "" : name, value[name])]);
}

const INT_OR_STRING = normalized("anyOf", [{ type: "integer" }, { type: "string" }]);

function followsFromOthers(old: SchemaNode, demands: JsonObject, key: string): boolean {
  const [{ schema }, value] = [old, demands[key]];
  switch (key) {
    case "minLength":
      return hasNoText(schema, 0, Number(value) - 1);
    case "maxLength":
      return hasNoText(schema, Number(value) + 1, Number.POSITIVE_INFINITY);
    case "minProperties":
      return new Set(listAt(schema, ["required"])).size >= Number(value);
    case "required":
      return listAt(value, []).every((name) => valuesOf(key, schema).flat().includes(name));
    case "multipleOf":
      return value === 1 && schema.type === "integer";
    case "format":
      return formatOf(demands) !== undefined && formatOf(demands) === formatOf(schema);
    case "anyOf":
      return typeOf(schema) !== "any" && `${normalized(key, value)}` === `${INT_OR_STRING}`;
    case "allOf":
      return listAt(value, []).every((branch) => isImplied(old, branch as JsonObject));
    default:
      return false;
  }
}

/** Whether every value that the old schema accepts is known to pass `demands`. */
export function isImplied(old: SchemaNode, demands: JsonObject): boolean {
  return Object.keys(demands).every((key) => {
    if (
      settingOf(demands, key) === undefined ||
      roleOf(key) === "documentation" ||
      key.startsWith("exclusive")
    )
      return true;
    if (key === "minimum" || key === "maximum") return isWithin(old.schema, demands, key);
    const isAsStrictAs = (was: unknown): boolean =>
      isAsStrict(key, normalized(key, demands[key]), normalized(key, was));
    return (
      valuesOf(key, old.schema).some(
        (was) => settingOf({ [key]: was }, key) !== undefined && isAsStrictAs(was),
      ) ||
      followsFromOthers(old, demands, key) ||
      followsByPresence(old.schema, { [key]: demands[key] })
    );
  });
}

/** Whether an object of the old schema, with the new schema's defaults, cannot have more members than this. */
export function hasAtMost(count: number, old: SchemaNode, defaulted: readonly string[]): boolean {
  return (
    old.parent !== undefined &&
    !othersNode(old) &&
    new Set([...propertyNames(old.schema), ...defaulted]).size <= count
  );
}
