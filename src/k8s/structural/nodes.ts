import { isObject, type JsonObject, type JsonPath, valueAt } from "../../base/json/values.js";
import type { Path } from "../field/path.js";
import { isEmbeddedResource, propertiesOf } from "./keywords.js";

/** A schema of a CRD, and the field that it describes. */
export interface SchemaNode {
  readonly schema: JsonObject;
  /** The schema's path in the document. */
  readonly path: JsonPath;
  readonly field: Path;
  readonly parent?: SchemaNode;
}

function below(node: SchemaNode, steps: JsonPath, field: Path): SchemaNode | undefined {
  const schema = valueAt(node.schema, steps);
  return isObject(schema) ? { schema, path: [...node.path, ...steps], field, parent: node } : undefined;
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

/** The schema of a value that is kept as it is, and of one whose fields are pruned. */
export const ANYTHING: JsonObject = { "x-kubernetes-preserve-unknown-fields": true, nullable: true };
const ANY_SCALAR: JsonObject = { nullable: true };

/** A list passes the keyword on to its items. */
export function keepsUnknownFields({ schema, parent }: SchemaNode): boolean {
  return (
    schema["x-kubernetes-preserve-unknown-fields"] === true ||
    (parent?.schema.type === "array" && keepsUnknownFields(parent))
  );
}

/** The schema of the members that an object's `properties` do not name, or of one of them. They are pruned if there is none. */
export function othersNode(node: SchemaNode, name?: string): SchemaNode | undefined {
  const field = name === undefined ? node.field.each() : node.field.child(name);
  const values = valuesNode(node);
  if (values) return { ...values, field };
  const schema =
    node.schema.additionalProperties === true ? ANY_SCALAR : keepsUnknownFields(node) && ANYTHING;
  return schema ? { schema, path: node.path, field, parent: node } : undefined;
}

/** The name of a property. The items of a list and the values of a map have none. */
export function nameOf({ field }: SchemaNode): string | undefined {
  const last = field.segments.at(-1);
  return last && "name" in last ? last.name : undefined;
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

/** The schemas that contain one, the innermost first. */
export function ancestorsOf({ parent }: SchemaNode): SchemaNode[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** The outermost list around a field that is not a map. The API server cannot pair its items with old ones. */
export function listWithoutKeys(node: SchemaNode): SchemaNode | undefined {
  return ancestorsOf(node).findLast(
    ({ schema }) => schema.items && schema["x-kubernetes-list-type"] !== "map",
  );
}

/** Whether the schema describes a whole Kubernetes object, which has a type and metadata whatever the schema says. */
export function isResource({ field, schema }: SchemaNode): boolean {
  return field.segments.length === 0 || isEmbeddedResource(schema);
}

export function* allNodes(node: SchemaNode): Generator<SchemaNode> {
  yield node;
  for (const child of childNodes(node).values()) yield* allNodes(child);
}

export const VISIBLE_METADATA: readonly string[] = ["name", "generateName"];

const TEXT = { type: "string" };
const RESOURCE: JsonObject = {
  properties: {
    apiVersion: TEXT,
    kind: TEXT,
    metadata: {
      type: "object",
      properties: Object.fromEntries(VISIBLE_METADATA.map((name) => [name, TEXT])),
    },
  },
};

function describesHeader({ schema }: SchemaNode): boolean {
  const paths = [
    ["apiVersion"],
    ["kind"],
    ...VISIBLE_METADATA.map((name) => ["metadata", "properties", name]),
  ];
  return paths.every((path) => valueAt(schema, ["properties", ...path, "type"]) === "string");
}

/** A property as a CEL rule sees it. The API server gives a resource its type and its name, unless the schema has them all. */
export function visibleProperty(node: SchemaNode, name: string): SchemaNode | undefined {
  const added =
    isResource(node) && !describesHeader(node) && propertyNode({ ...node, schema: RESOURCE }, name);
  return added ? { ...added, parent: node } : propertyNode(node, name);
}
