import { z } from "zod";
import type { Segment } from "../field/path.js";
import type { Slot } from "../validator/classify.js";
import type { Selector } from "../validator/selector.js";
import type { ScalarType, Shape } from "../validator/shape.js";

/** The part of a schema that rules read. The rest counts as unknown, whatever its type. */
export interface TypeNode {
  readonly shape: Shape;
  readonly slot: Slot;
  readonly named: (TypeNode & { readonly name: string })[];
  /** For every item of a list, or every value of a map that is read whole. */
  every: TypeNode | undefined;
}

function namedChild(node: TypeNode, name: string): TypeNode {
  const { shape, named } = node;
  const existing = named.find((child) => child.name === name);
  if (existing !== undefined) return existing;
  const inner = shape.kind === "object" ? shape.fields.get(name) : shape.kind === "map" && shape.value;
  if (!inner) throw new Error(`a rule reads "${name}", which is a field of another validator's schema`);
  const slot: Slot = shape.kind === "map" ? "key" : "property";
  const child = { shape: inner, slot, named: [], every: undefined, name };
  named.push(child);
  return child;
}

function everyChild(node: TypeNode): TypeNode {
  const { shape } = node;
  if (shape.kind !== "list" && shape.kind !== "map") {
    throw new Error("a rule reads a list of another validator's schema");
  }
  node.every ??=
    shape.kind === "list"
      ? { shape: shape.item, slot: "item", named: [], every: undefined }
      : { shape: shape.value, slot: "key", named: [], every: undefined };
  return node.every;
}

function descend(node: TypeNode, segment: Segment): TypeNode {
  return "name" in segment ? namedChild(node, segment.name) : everyChild(node);
}

function includeAll(node: TypeNode): void {
  if (node.shape.kind === "object") {
    for (const name of node.shape.fields.keys()) includeAll(namedChild(node, name));
  } else if (node.shape.kind !== "scalar") {
    includeAll(everyChild(node));
  }
}

export function typeTree(shape: Shape, reads: readonly Selector[]): TypeNode {
  const root: TypeNode = { shape, slot: "property", named: [], every: undefined };
  for (const { path } of reads) includeAll(path.segments.reduce(descend, root));
  return root;
}

const SCALARS: Readonly<Record<ScalarType, () => z.ZodType>> = {
  string: z.string,
  integer: z.int,
  number: z.number,
  boolean: z.boolean,
};

function schemaOf({ shape, named, every }: TypeNode): z.ZodType {
  if (shape.kind === "scalar") return z.union(shape.types.map((type) => SCALARS[type]()));
  if (shape.kind === "list") return z.array(every ? schemaOf(every) : z.unknown());
  // zod passes over a key named `__proto__`, so a map that is read whole is left to the walk.
  if (every !== undefined) return z.never();
  return z.object(Object.fromEntries(named.map((child) => [child.name, schemaOf(child).nullish()])));
}

/** A quick test that says yes to nearly every real object, and never to one with a wrong type. */
export function wellTypedTest(tree: TypeNode): (object: unknown) => boolean {
  let schema: z.ZodType | undefined;
  return (object) => {
    schema ??= z.compile(schemaOf(tree));
    return z.validate(schema, object);
  };
}
