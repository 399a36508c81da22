// Every keyword of a CRD's schema: what it takes, what it is for, and what leaving it out means.
import { isDeepStrictEqual as isEqual } from "node:util";
import { isObject, type JsonObject, listAt, valueAt } from "../../base/json/values.js";
import { CEL_RULES } from "./keywords.js";

/**
 * - `validation` only refuses values.
 * - `permission` makes a schema accept more.
 * - `structure` also affects how objects are stored and merged, or which fields they have.
 */
export type Role = "documentation" | "validation" | "permission" | "structure";

const isText = (value: unknown): boolean => typeof value === "string";
const isListOf =
  (test: (item: unknown) => boolean) =>
  (value: unknown): boolean =>
    Array.isArray(value) && value.every(test);
const isRule = (entry: unknown): boolean =>
  isText(valueAt(entry, ["rule"])) &&
  ["message", "messageExpression", "reason", "fieldPath"].every((key) =>
    isText(valueAt(entry, [key]) ?? ""),
  ) &&
  typeof (valueAt(entry, ["optionalOldSelf"]) ?? false) === "boolean";

/** A CRD that is being edited holds big integers as bigints. */
export const VALUE_TYPES = {
  anything: (): boolean => true,
  "a string": isText,
  "a number": (value: unknown): boolean => Number.isFinite(value) || typeof value === "bigint",
  "an integer": (value: unknown): boolean => Number.isInteger(value) || typeof value === "bigint",
  "true or false": (value: unknown): boolean => typeof value === "boolean",
  "a list": Array.isArray,
  "a list of strings": isListOf(isText),
  "an object": isObject,
  "an object, true or false": (value: unknown): boolean => isObject(value) || typeof value === "boolean",
  "a list of objects": isListOf(isObject),
  "a list of rules, whose members are strings, except for optionalOldSelf": isListOf(isRule),
} as const;

export interface Keyword {
  readonly role: Role;
  readonly takes: keyof typeof VALUE_TYPES;
  /** The value that means the same as leaving the keyword out. */
  readonly implied?: unknown;
}

const rows = (role: Role, takes: Keyword["takes"], names: string, implied?: unknown): [string, Keyword][] =>
  names.split(" ").map((name) => [name, { role, takes, implied }]);

export const KEYWORDS: ReadonlyMap<string, Keyword> = new Map([
  ...rows("documentation", "a string", "description title", ""),
  ...rows("documentation", "anything", "example externalDocs"),
  ...rows("validation", "a number", "minimum maximum multipleOf"),
  ...rows("validation", "an integer", "minLength minItems minProperties", 0),
  ...rows("validation", "an integer", "maxLength maxItems maxProperties"),
  ...rows("validation", "true or false", "exclusiveMinimum exclusiveMaximum uniqueItems", false),
  ...rows("validation", "a string", "pattern format", ""),
  ...rows("validation", "a list", "enum", []),
  ...rows("validation", "a list of objects", "anyOf oneOf allOf", []),
  ...rows("validation", "an object", "not"),
  ...rows("permission", "true or false", "nullable x-kubernetes-preserve-unknown-fields", false),
  ...rows("structure", "a string", "type", ""),
  ...rows("structure", "anything", "default"),
  ...rows("structure", "a list of strings", "required x-kubernetes-list-map-keys", []),
  ...rows("structure", "an object", "properties items"),
  ...rows("structure", "an object, true or false", "additionalProperties"),
  ...rows("structure", "true or false", "x-kubernetes-int-or-string x-kubernetes-embedded-resource", false),
  ...rows("structure", "a string", "x-kubernetes-list-type", "atomic"),
  ...rows("structure", "a string", "x-kubernetes-map-type", "granular"),
  ...rows(
    "structure",
    "a list of rules, whose members are strings, except for optionalOldSelf",
    CEL_RULES,
    [],
  ),
]);

export const roleOf = (key: string): Role | undefined => KEYWORDS.get(key)?.role;

export const keywordsOf = (role: Role): string[] =>
  [...KEYWORDS.keys()].filter((key) => roleOf(key) === role);

/** What a schema sets a keyword to, or `undefined` if that means the same as leaving it out. */
export function settingOf(schema: JsonObject, key: string): unknown {
  const value = valueAt(schema, [key]) ?? undefined;
  return isEqual(value, KEYWORDS.get(key)?.implied) ? undefined : value;
}

/** What a schema sets a keyword to, by itself or in its `allOf`. */
export function valuesOf(key: string, schema: unknown): unknown[] {
  if (!isObject(schema)) return [];
  const inner = listAt(schema, ["allOf"]).flatMap((branch) => valuesOf(key, branch));
  return (schema[key] ?? null) === null ? inner : [schema[key], ...inner];
}
