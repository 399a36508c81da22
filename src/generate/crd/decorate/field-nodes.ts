// Finds a validator's fields in a CRD's schema.

import type { Segment } from "../../../k8s/field/path.js";
import { isConverted, typeOf } from "../../../k8s/structural/keywords.js";
import { itemsNode, type SchemaNode, valuesNode, visibleProperty } from "../../../k8s/structural/nodes.js";
import { placeOf } from "../../../rules/passes/place.js";
import type { Shape } from "../../../rules/schema/shape.js";
import type { FieldNode } from "../../../rules/tree/nodes.js";
import { StaysOut } from "./placement.js";

function childNode(parent: SchemaNode, segment: Segment): SchemaNode | undefined {
  if (segment.type === "property") return visibleProperty(parent, segment.name);
  return (segment.type === "each" ? itemsNode(parent) : undefined) ?? valuesNode(parent);
}

/** The CRD's schemas from the root down to a field, as far as the CRD has them. */
export function nodesDownTo(root: SchemaNode, field: FieldNode): SchemaNode[] {
  const nodes = [root];
  for (const segment of placeOf(field).path.segments) {
    const child = childNode(nodes.at(-1) as SchemaNode, segment);
    if (child === undefined) break;
    nodes.push(child);
  }
  return nodes;
}

export function parentNode(root: SchemaNode, field: FieldNode): SchemaNode {
  const { path } = placeOf(field);
  const parent = nodesDownTo(root, field)[path.segments.length - 1];
  if (parent === undefined) throw new StaysOut(`the CRD has no ${path.parent()}`);
  return parent;
}

function crdTypeOf(shape: Shape): string {
  if (shape.kind !== "scalar") return shape.kind === "list" ? "array" : "object";
  const [type, other] = new Set(shape.types);
  return other === undefined
    ? `${type}`
    : shape.types.includes("string") && !shape.types.includes("boolean")
      ? "int-or-string"
      : "none";
}

/** CRD rules are compiled against the schema, so the field must be in it, with the validator's type. */
export function nodeOf(root: SchemaNode, field: FieldNode): SchemaNode {
  const { path } = placeOf(field);
  const node = nodesDownTo(root, field)[path.segments.length];
  if (node === undefined) throw new StaysOut(`the CRD has no ${path}`);
  const type = typeOf(node.schema);
  if (type !== crdTypeOf(field.type)) throw new StaysOut(`the CRD gives ${path} the type ${type}`);
  if (field.type.kind === "map" && valuesNode(node) === undefined)
    throw new StaysOut(`${path} is no map in the CRD`);
  if (isConverted(node.schema))
    throw new StaysOut(
      `${path} has the format ${node.schema.format}, so CRD rules do not see it as a string`,
    );
  return node;
}
