// The types of parameters. Their schemas may have constraints and defaults, which zod's JSON Schema has already set apart.
import type { z } from "zod";
import type { Path } from "../../k8s/field/path.js";
import type { ScalarType, Shape } from "./shape.js";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const SCALARS: readonly unknown[] = ["string", "integer", "number", "boolean"];

function scalarTypesOf({ type, anyOf = [] }: JsonSchema): unknown[] {
  return [type ?? anyOf.flatMap(scalarTypesOf)].flat().filter((one) => one !== "null");
}

export function shapeOfJsonSchema(schema: JsonSchema, path: Path): Shape {
  const { type, items, properties, additionalProperties: values } = schema;
  const inner = (member: unknown, at: Path): Shape => shapeOfJsonSchema(Object(member), at);
  if (type === "array") return { kind: "list", item: inner(items, path.each()), keys: [] };
  if (type === "object" && properties === undefined) return { kind: "map", item: inner(values, path.each()) };
  if (type === "object") {
    const members = Object.entries(properties ?? {});
    return {
      kind: "object",
      fields: new Map(members.map(([name, one]) => [name, inner(one, path.child(name))])),
    };
  }
  const types = [...new Set(scalarTypesOf(schema))];
  if (types.length > 0 && types.every((one) => SCALARS.includes(one)))
    return { kind: "scalar", types: types as ScalarType[] };
  throw new Error(
    `rules cannot read ${path}: use z.object, z.array, z.record, z.enum, z.string, z.number, z.int, z.boolean or a union of the last five`,
  );
}
