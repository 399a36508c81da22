import { isObject, type JsonObject } from "../../base/json/values.js";
import { formatOf } from "./formats.js";
import { branchesOf, JUNCTORS, type Junctor, propertiesOf, typesOf } from "./keywords.js";

const SAME_KEYWORDS = [
  "maxLength",
  "minLength",
  "pattern",
  "maxItems",
  "minItems",
  "maxProperties",
  "minProperties",
  "required",
];

/**
 * Converts a CRD's schema to a JSON Schema that accepts what the API server does.
 * `compiler.ts` defines the `go...` keywords.
 */
export function toJsonSchema(schema: unknown): JsonObject {
  if (!isObject(schema)) throw new Error("a schema must be an object");
  const { items, additionalProperties: entries, enum: options } = schema;
  const keywords = {
    ...Object.fromEntries(SAME_KEYWORDS.map((name) => [name, schema[name]])),
    ...typeKeywords(schema),
    ...boundKeywords(schema),
    ...propertyKeywords(schema),
    format: formatOf(schema),
    goEnum: Array.isArray(options) && options.length === 0 ? undefined : options,
    goMultipleOf: schema.multipleOf,
    items: items && toJsonSchema(items),
    additionalProperties: isObject(entries) ? toJsonSchema(entries) : entries,
    allOf: JUNCTORS.some((junctor) => schema[junctor])
      ? JUNCTORS.map((junctor) => asOneError(schema, junctor))
      : undefined,
  };
  return Object.fromEntries(Object.entries(keywords).filter(([, value]) => (value ?? null) !== null));
}

function typeKeywords(schema: JsonObject): JsonObject {
  const types = typesOf(schema);
  const isNumeric = types.includes("integer") || types.includes("number");
  // Where there is a format, the API server lets any string or list through.
  const byFormat = formatOf(schema) && !isNumeric ? ["string", "array"] : [];
  const allowed = new Set([...types.map((type) => (type === "integer" ? "number" : type)), ...byFormat]);
  if (allowed.size === 0) return {};
  if (schema.nullable === true || types.length === 0) allowed.add("null");
  return { type: [...allowed], goInteger: types.includes("integer") || undefined };
}

/** If the value is an int64, the API server drops the fraction of a bound. */
function boundKeywords(schema: JsonObject): JsonObject {
  const bounds = [
    [schema.exclusiveMinimum === true ? "exclusiveMinimum" : "minimum", schema.minimum],
    [schema.exclusiveMaximum === true ? "exclusiveMaximum" : "maximum", schema.maximum],
  ].filter(([, bound]) => (bound ?? null) !== null);
  if (!bounds.some(([, bound]) => typeof bound === "number" && bound % 1)) return Object.fromEntries(bounds);
  return {
    if: { type: "integer", minimum: -(2 ** 63), maximum: 2 ** 63 },
    // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
    then: Object.fromEntries(bounds.map(([name, bound]) => [name, Math.trunc(bound as number)])),
    else: Object.fromEntries(bounds),
  };
}

function propertyKeywords(schema: JsonObject): JsonObject {
  const properties = Object.entries(propertiesOf(schema)).map(([name, one]) => [name, toJsonSchema(one)]);
  const skippedByAjv = properties.find(([name]) => name === "__proto__");
  return {
    properties: properties.length > 0 ? Object.fromEntries(properties) : undefined,
    patternProperties: skippedByAjv && { "^__proto__$": skippedByAjv[1] },
  };
}

/** The double negation keeps ajv from listing every branch's errors. No junctor applies to a null. */
function asOneError(schema: JsonObject, junctor: Junctor): JsonObject {
  const branches = branchesOf(schema, junctor).map(toJsonSchema);
  if (branches.length === 0) return {};
  const holds = { [junctor]: junctor === "not" ? branches[0] : branches };
  return { not: { not: { anyOf: [{ type: "null" }, holds] } } };
}
