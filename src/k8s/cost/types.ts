// The types of CEL, as far as the API server's cost estimate tells them apart.
import { escapeProperty } from "../../base/cel/syntax.js";
import { isConverted, typeOf } from "../structural/keywords.js";
import { itemsNode, type SchemaNode, valuesNode, visibleProperty } from "../structural/nodes.js";

export interface CelType {
  /**
   * A `scalar` is a number, a boolean, a time or a duration. A `parsed` value is an address, a CIDR, a quantity or
   * a version. `free` is the type of an empty list's items, which fits any other.
   */
  readonly kind:
    | "scalar"
    | "string"
    | "bytes"
    | "list"
    | "map"
    | "object"
    | "optional"
    | "parsed"
    | "url"
    | "dyn"
    | "free"
    | "other";
  /** The type of a list's items, a map's values or an optional's content. */
  readonly item?: CelType;
  /** The schema that the value comes from. */
  readonly node?: SchemaNode;
}

export const SCALAR: CelType = { kind: "scalar" };
export const STRING: CelType = { kind: "string" };
export const DYN: CelType = { kind: "dyn" };
export const FREE: CelType = { kind: "free" };
export const OTHER: CelType = { kind: "other" };

export const listOf = (item: CelType): CelType => ({ kind: "list", item });
export const optionalOf = (item: CelType): CelType => ({ kind: "optional", item });
export const itemOf = ({ item }: CelType): CelType => item ?? DYN;

/** `undefined` for a schema that has no type, or that holds only such values. A rule cannot see those. */
export function typeOfNode(node: SchemaNode | undefined): CelType | undefined {
  const type = typeOf(node?.schema);
  if (node === undefined || type === "any") return undefined;
  if (type === "array" || valuesNode(node)) {
    const item = typeOfNode(itemsNode(node) ?? valuesNode(node));
    return item && { kind: type === "array" ? "list" : "map", item, node };
  }
  if (isConverted(node.schema)) return { kind: node.schema.format === "byte" ? "bytes" : "scalar", node };
  if (type === "int-or-string") return { kind: "dyn", node };
  return { kind: type === "object" || type === "string" ? type : "scalar", node };
}

/** The type of an object's field, by the name that a rule must use for it. */
export function fieldOf({ kind, node }: CelType, name: string, escaped: string): CelType | undefined {
  return kind === "object" && node && escapeProperty(name) === escaped
    ? typeOfNode(visibleProperty(node, name))
    : undefined;
}

/** The type that holds the values of both. */
export function joined(a: CelType, b: CelType): CelType {
  if (a.kind === "free" || b.kind === "dyn") return b;
  return a.item && b.item ? { ...b, ...a, item: joined(a.item, b.item) } : a;
}

export function isScalar({ kind, item }: CelType): boolean {
  return kind === "scalar" || (kind === "optional" && isScalar(item as CelType));
}
