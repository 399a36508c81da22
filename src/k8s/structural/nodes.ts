import { isObject, type JsonObject, type JsonPath, valueAt } from "../../base/json/values.js";
import type { Path } from "../field/path.js";
import { propertiesOf } from "./keywords.js";

/** A schema of a CRD, and the field that it describes. */
export interface SchemaNode {
  readonly schema: JsonObject;
  /** The schema's path in the document. */
  readonly path: JsonPath;
  readonly field: Path;
}

function below(node: SchemaNode, steps: JsonPath, field: Path): SchemaNode | undefined {
  const schema = valueAt(node.schema, steps);
  return isObject(schema) ? { schema, path: [...node.path, ...steps], field } : undefined;
}

export function propertyNode(node: SchemaNode, name: string): SchemaNode | undefined {
  return below(node, ["properties", name], node.field.child(name));
}

export function itemsNode(node: SchemaNode): SchemaNode | undefined {
  return below(node, ["items"], node.field.each());
}

export function valuesNode(node: SchemaNode): SchemaNode | undefined {
  return below(node, ["additionalProperties"], node.field.each());
}

/** The schema of a list's items, or of a map's values. */
export function memberNode(node: SchemaNode): SchemaNode | undefined {
  return itemsNode(node) ?? valuesNode(node);
}

export function propertyNames(schema: JsonObject): string[] {
  return Object.keys(propertiesOf(schema));
}

/**
 * The schemas directly inside one.
 * The keys, such as `items` or `properties.name`, can be used to pair them across CRDs.
 */
export function childNodes(node: SchemaNode): Map<string, SchemaNode> {
  const children = [
    ...propertyNames(node.schema).map((name) => [`properties.${name}`, propertyNode(node, name)] as const),
    ["items", itemsNode(node)] as const,
    ["additionalProperties", valuesNode(node)] as const,
  ];
  return new Map(children.flatMap(([key, child]) => (child ? [[key, child] as const] : [])));
}

export function* allNodes(node: SchemaNode): Generator<SchemaNode> {
  yield node;
  for (const child of childNodes(node).values()) yield* allNodes(child);
}
