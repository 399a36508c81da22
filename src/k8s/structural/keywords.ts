import { isObject, type JsonObject, own } from "../../base/json/values.js";

export const CEL_RULES = "x-kubernetes-validations";

export const JUNCTORS = ["anyOf", "oneOf", "allOf", "not"] as const;
export type Junctor = (typeof JUNCTORS)[number];

export function isJunctor(keyword: string): keyword is Junctor {
  return JUNCTORS.some((junctor) => junctor === keyword);
}

function asSchema(value: unknown): JsonObject | undefined {
  return isObject(value) ? value : undefined;
}

export function propertiesOf(schema: JsonObject): JsonObject {
  return asSchema(schema.properties) ?? {};
}

export function propertySchema(schema: JsonObject, name: string): JsonObject | undefined {
  return asSchema(own(propertiesOf(schema), name));
}

/** The schema of a property, or else of an entry of a map. */
export function memberSchema(schema: JsonObject, name: string): JsonObject | undefined {
  return propertySchema(schema, name) ?? asSchema(schema.additionalProperties);
}

export function itemSchema(schema: JsonObject): JsonObject | undefined {
  return asSchema(schema.items);
}

export function branchesOf(schema: JsonObject, junctor: Junctor): JsonObject[] {
  return [schema[junctor]].flat().filter(isObject);
}

export function typesOf(schema: JsonObject): string[] {
  if (schema["x-kubernetes-int-or-string"] === true) return ["integer", "string"];
  return schema.type ? [String(schema.type)] : [];
}

export function typeOf(schema: JsonObject | undefined): string {
  const [type = "any", other] = typesOf(schema ?? {});
  return other === undefined ? type : "int-or-string";
}

/** A string that CRD rules see as bytes, a time or a duration. */
export function isConverted({ type, format }: JsonObject): boolean {
  return type === "string" && ["byte", "date", "date-time", "duration"].includes(String(format));
}

/** To the API server, `default: null` is no default. */
export function hasDefault(schema: JsonObject): boolean {
  return (schema.default ?? null) !== null;
}

export function isEmbeddedResource(schema: JsonObject): boolean {
  return schema["x-kubernetes-embedded-resource"] === true;
}

/** The names of the fields that identify an item, if the list is a map. */
export function listMapKeys(schema: JsonObject): string[] | undefined {
  const keys = schema["x-kubernetes-list-map-keys"];
  return schema["x-kubernetes-list-type"] === "map" && Array.isArray(keys) ? keys.map(String) : undefined;
}
