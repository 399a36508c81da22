// Prints an OpenAPI schema as zod code, with its types and list keys and without its constraints.

import { isObject, type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { printable, shorten } from "../../base/text/printing.js";
import { itemSchema, propertySchema } from "../../k8s/structural/keywords.js";
import { propertyNames } from "../../k8s/structural/nodes.js";
import { type Declarations, literal } from "./declarations.js";
import { emptyCountsAsSet } from "./empty-objects.js";

const SCALARS: ReadonlyMap<unknown, string> = new Map([
  ["string", "z.string()"],
  ["integer", "z.int()"],
  ["number", "z.number()"],
  ["boolean", "z.boolean()"],
]);
const NO_FIELDS = "z.object({})";
const MAX_COMMENT_LENGTH = 200;

export interface ZodContext {
  readonly declarations: Declarations;
  readonly components: unknown;
  readonly hasComments: boolean;
  /** The names of the kind and of the fields that lead here. */
  readonly names: readonly string[];
  readonly enclosing: readonly JsonObject[];
}

function resolve(schema: JsonObject, { components }: ZodContext): JsonObject {
  const reference = textAt(schema, ["$ref"]) || textAt(schema, ["allOf", 0, "$ref"]);
  return reference ? ((valueAt(components, [reference.replace(/.*\//, "")]) ?? {}) as JsonObject) : schema;
}

function scalarsOf(schema: JsonObject): string[] {
  if (schema["x-kubernetes-int-or-string"]) return ["z.string()", "z.int()"];
  const choices = schema.type ? [schema] : [...listAt(schema, ["oneOf"]), ...listAt(schema, ["anyOf"])];
  return [...new Set(choices.flatMap((one) => SCALARS.get(valueAt(one, ["type"])) ?? []))];
}

/** The schema of a list's items or of a map's values. */
function memberOf(schema: JsonObject): JsonObject | undefined {
  if (schema.type === "array") return itemSchema(schema) ?? {};
  if (schema.properties) return undefined;
  const isFreeForm =
    schema.type === "object" &&
    (schema.additionalProperties || schema["x-kubernetes-preserve-unknown-fields"]);
  return isObject(schema.additionalProperties) ? schema.additionalProperties : isFreeForm ? {} : undefined;
}

/** A doc comment with the first sentence of a field's description, for editors to show. */
function commentOn(written: JsonObject, resolved: JsonObject, context: ZodContext): string {
  const description = (textAt(written, ["description"]) || textAt(resolved, ["description"]))
    .replace(/\s+/g, " ")
    .trim();
  const sentence = shorten(description.split(/(?<=\.) (?=[A-Z])/)[0] ?? "", MAX_COMMENT_LENGTH);
  return sentence && context.hasComments ? `  /** ${printable(sentence).replaceAll("*/", "*\\/")} */\n` : "";
}

function keyOf(name: string): string {
  if (name === "__proto__") return '["__proto__"]';
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : literal(name);
}

function fieldSource(parent: JsonObject, name: string, context: ZodContext): string {
  const written = propertySchema(parent, name) ?? {};
  const resolved = resolve(written, context);
  const value = zodSource(written, { ...context, names: [...context.names, name] });
  const isChoice =
    resolved.type === "object" &&
    !isObject(resolved.additionalProperties) &&
    emptyCountsAsSet({ name, parent, written, resolved });
  return `${commentOn(written, resolved, context)}  ${keyOf(name)}: ${isChoice ? `emptyIsSet(${value})` : value},\n`;
}

/** Declares a constant for an object's schema and returns its name. An object with no fields is returned inline. */
export function objectSource(schema: JsonObject, context: ZodContext, names = propertyNames(schema)): string {
  // Rules cannot follow a schema that contains itself, so it ends where it would repeat.
  if (names.length === 0 || context.enclosing.includes(schema)) return NO_FIELDS;
  const inner = { ...context, enclosing: [...context.enclosing, schema] };
  const fields = names.toSorted().map((name) => fieldSource(schema, name, inner));
  return context.declarations.declare(context.names, "Schema", `z.object({\n${fields.join("")}})`);
}

function listSource(schema: JsonObject, item: JsonObject, context: ZodContext): string {
  const mapKeys = listAt(schema, ["x-kubernetes-list-map-keys"]);
  const keys = mapKeys.length > 0 ? mapKeys : [schema["x-kubernetes-patch-merge-key"] ?? []].flat();
  const isPlain = (key: unknown): boolean =>
    scalarsOf(resolve(propertySchema(resolve(item, context), `${key}`) ?? {}, context)).length > 0;
  const items = zodSource(item, context);
  return keys.length > 0 && keys.every(isPlain) && items !== NO_FIELDS
    ? `keyedList(${items}, ${keys.length === 1 ? literal(keys[0]) : `[${keys.map(literal).join(", ")}]`})`
    : `z.array(${items})`;
}

function zodSource(written: JsonObject, context: ZodContext): string {
  const schema = resolve(written, context);
  const [scalars, member] = [scalarsOf(schema), memberOf(schema)];
  if (scalars.length > 0) return scalars.length === 1 ? `${scalars[0]}` : `z.union([${scalars.join(", ")}])`;
  if (!schema.type && !schema.properties && !member) return "z.unknown()";
  if (member === undefined) return objectSource(schema, context);
  return schema.type === "array"
    ? listSource(schema, member, context)
    : `z.record(z.string(), ${zodSource(member, context)})`;
}
