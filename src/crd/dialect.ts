import { and } from "../cel/logic.js";
import { celString, isReserved } from "../cel/syntax.js";
import { type CelDialect, celZero, zeroIsSet } from "../cel/value.js";
import type { Selector, Step } from "../validator/selector.js";
import type { Shape } from "../validator/shape.js";
import { itemsNode, propertyNode, type SchemaNode, valuesNode } from "./definitions.js";
import { typeOf } from "./vanished.js";

/** Why a check cannot go into this CRD. */
export class StaysOut extends Error {}

const ESCAPES: Readonly<Record<string, string>> = {
  __: "underscores",
  ".": "dot",
  "-": "dash",
  "/": "slash",
};

function escapeProperty(name: string): string {
  if (!/^[A-Za-z_.\-/][\w.\-/]*$/.test(name))
    throw new StaysOut(`CRD rules cannot name the field ${celString(name)}`);
  return isReserved(name) ? `__${name}__` : name.replace(/__|[.\-/]/g, (match) => `__${ESCAPES[match]}__`);
}

function crdTypesOf(shape: Shape): readonly string[] {
  if (shape.kind !== "scalar") return [shape.kind === "list" ? "array" : "object"];
  return shape.types.length > 1 ? ["int-or-string"] : shape.types;
}

/** The CRD's schemas from the root down to a field, as far as the CRD has them. */
export function nodesDownTo(root: SchemaNode, { path }: Selector): SchemaNode[] {
  const nodes = [root];
  for (const segment of path.segments) {
    const parent = nodes.at(-1) as SchemaNode;
    const child =
      segment.type === "property"
        ? propertyNode(parent, segment.name)
        : segment.type === "key"
          ? valuesNode(parent)
          : itemsNode(parent);
    if (child === undefined) break;
    nodes.push(child);
  }
  return nodes;
}

/** CRD rules are compiled against the schema, so the field must be in it, with the validator's type. */
export function nodeOf(root: SchemaNode, selector: Selector): SchemaNode {
  const node = nodesDownTo(root, selector)[selector.path.segments.length];
  if (node === undefined) throw new StaysOut(`the CRD has no ${selector.path}`);
  const type = typeOf(node.schema);
  if (!crdTypesOf(selector.shape).includes(type))
    throw new StaysOut(`the CRD gives ${selector.path} the type ${type}`);
  if (type === "string" && ["byte", "date", "date-time", "duration"].includes(String(node.schema.format))) {
    throw new StaysOut(`CRD rules do not see ${selector.path} as a string`);
  }
  return node;
}

function access(base: string, steps: readonly Step[]): { field: string; guards: string[] } {
  let field = base;
  const guards = steps.map(({ type, name }) => {
    const parent = field;
    field = type === "key" ? `${parent}[${celString(name)}]` : `${parent}.${escapeProperty(name)}`;
    return type === "key" ? `${celString(name)} in ${parent}` : `has(${field})`;
  });
  return { field, guards };
}

/** `skipped` is how many of a field's steps lie above the schema that holds the rule. */
export function crdDialect(root: SchemaNode, skipped: number): CelDialect {
  function reach(base: string, selector: Selector): { field: string; guards: string[] } {
    nodeOf(root, selector);
    return access(base, selector.steps.slice(selector.lists.length === 0 ? skipped : 0));
  }
  return {
    value(base, selector) {
      const { field, guards } = reach(base, selector);
      if (guards.length === 0) return field;
      return `(${and(...guards)} ? ${selector.shape.kind === "object" ? `dyn(${field})` : field} : ${celZero(selector)})`;
    },
    isSet(base, selector) {
      const { field, guards } = reach(base, selector);
      const { kind } = selector.shape;
      const isFilled =
        kind === "scalar" ? `${field} != ""` : `size(${kind === "object" ? `dyn(${field})` : field}) != 0`;
      return and(...guards, zeroIsSet(selector) ? "true" : isFilled);
    },
  };
}
