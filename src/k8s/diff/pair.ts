// A field in the old CRD and in the new one.
import { type JsonObject, own } from "../../base/json/values.js";
import { propertySchema } from "../structural/keywords.js";
import {
  ANYTHING,
  isResource,
  itemsNode,
  keepsUnknownFields,
  nameOf,
  othersNode,
  propertyNode,
  type SchemaNode,
} from "../structural/nodes.js";
import { OBJECT_META } from "../structural/object-meta.js";

export interface Pair {
  readonly old: SchemaNode;
  readonly now: SchemaNode;
  readonly parent?: Pair | undefined;
}

const HEADER: JsonObject = {
  apiVersion: { type: "string" },
  kind: { type: "string" },
  metadata: { type: "object" },
};

/** A resource has its type and its metadata whether or not the schema names them. */
export function impliedSchema(node: SchemaNode, name: string): JsonObject | undefined {
  if (isResource(node)) return own(HEADER, name) as JsonObject | undefined;
  const isMetadata = node.parent && isResource(node.parent) && nameOf(node) === "metadata";
  return isMetadata ? propertySchema(OBJECT_META, name) : undefined;
}

/** The schema by which an object keeps the member `name`. It is `undefined` if that member is pruned. */
export function memberOf(node: SchemaNode, name: string): SchemaNode | undefined {
  const schema = impliedSchema(node, name);
  const implied = schema && { schema, path: node.path, field: node.field.child(name), parent: node };
  return propertyNode(node, name) ?? implied ?? othersNode(node, name);
}

export function itemOf(node: SchemaNode): SchemaNode | undefined {
  const anything = { schema: ANYTHING, path: node.path, field: node.field.each(), parent: node };
  return itemsNode(node) ?? (keepsUnknownFields(node) ? anything : undefined);
}
