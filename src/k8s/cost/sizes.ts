// How large the API server takes a field to be, when it estimates a rule's cost.
import { listAt } from "../../base/json/values.js";
import { hasDefault, typeOf } from "../structural/keywords.js";
import { ancestorsOf, propertyNode, type SchemaNode } from "../structural/nodes.js";
import { type CelType, itemOf, typeOfNode } from "./types.js";

const MAX_REQUEST_BYTES = 3 * 1024 * 1024;
/** What is left of a request inside a pair of quotes or brackets. */
const ROOM = MAX_REQUEST_BYTES - 2;

/** The shortest and the longest JSON of each format that a rule sees as a time or a duration. */
const TIMES: ReadonlyMap<unknown, readonly [number, number]> = new Map([
  ["duration", [3, 32]],
  ["date", [12, 12]],
  ["date-time", [21, 32]],
]);

/** Gives the bound on the size of a string, a list or a map. A caller can pretend that a field has another one. */
export type Bounds = (node: SchemaNode) => number | undefined;

export function boundKeyword({ schema }: SchemaNode): "maxItems" | "maxProperties" | "maxLength" {
  return schema.type === "array" ? "maxItems" : schema.type === "object" ? "maxProperties" : "maxLength";
}

export const OWN_BOUNDS: Bounds = (node) => {
  const bound = node.schema[boundKeyword(node)] ?? undefined;
  return bound === undefined ? undefined : Math.max(0, Number(bound));
};

/** Kubernetes 1.33 ignores the `maxLength` of an int-or-string. That is the one difference from 1.34. */
export const BOUNDS_IN_1_33: Bounds = (node) =>
  typeOf(node.schema) === "int-or-string" ? undefined : OWN_BOUNDS(node);

function shortestJson({ kind, node }: CelType): number {
  const { schema } = node as SchemaNode;
  if (kind === "scalar") return schema.type === "boolean" ? 4 : (TIMES.get(schema.format)?.[0] ?? 1);
  if (kind !== "object") return kind === "dyn" ? 1 : 2;
  let bytes = 2;
  for (const name of new Set(listAt(schema, ["required"]) as string[])) {
    const field = typeOfNode(propertyNode(node as SchemaNode, name));
    if (field?.node && !hasDefault(field.node.schema))
      bytes += Buffer.byteLength(name) + shortestJson(field) + 4;
  }
  return bytes;
}

function textSize(node: SchemaNode, bounds: Bounds): number {
  const bound = bounds(node);
  // A character may take four bytes.
  if (bound !== undefined) return 4 * bound;
  const options = listAt(node.schema, ["enum"]);
  return options.reduce(
    (most: number, one) => Math.max(most, typeof one === "string" ? Buffer.byteLength(one) : 0),
    options.length > 0 ? 0 : ROOM,
  );
}

/** The most items, entries or bytes that a field can have. It is 0 for an object, a number or a boolean. */
export function sizeOf(type: CelType, bounds: Bounds): number {
  const node = type.node as SchemaNode;
  switch (type.kind) {
    case "list":
      return bounds(node) ?? Math.floor(ROOM / (shortestJson(itemOf(type)) + 1));
    case "map":
      return bounds(node) ?? Math.floor(ROOM / (shortestJson(itemOf(type)) + 6));
    case "string":
      return textSize(node, bounds);
    case "bytes":
      return bounds(node) ?? ROOM;
    case "dyn":
      return 4 * (bounds(node) ?? ROOM / 4);
    default:
      return node.schema.type === "string" ? (TIMES.get(node.schema.format)?.[1] ?? 0) : 0;
  }
}

/** How often the rules of a schema can run on one object. */
export function runsOf(node: SchemaNode, bounds: Bounds): number {
  const sizes = ancestorsOf(node)
    .filter(({ schema }) => schema.type === "array" || schema.additionalProperties)
    .map(bounds);
  if (sizes.every((size) => size !== undefined)) return sizes.reduce((product, size) => product * size, 1);
  const type = typeOfNode(node);
  return Math.floor(MAX_REQUEST_BYTES / ((type ? shortestJson(type) : 1) + 1));
}
