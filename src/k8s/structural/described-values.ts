import { isContainer, type JsonObject } from "../../base/json/values.js";
import type { Path } from "../field/path.js";
import { itemSchema, memberSchema, propertySchema } from "./keywords.js";

/** A value in an object, with the schema that describes it. */
export interface DescribedValue {
  readonly value: unknown;
  readonly schema: JsonObject;
  readonly path: Path;
}

/** Every list and object in `root` that has a schema. The walk is therefore never deeper than the schema. */
export function containersIn(root: DescribedValue): DescribedValue[] {
  const containers = [root];
  for (const described of containers)
    for (const child of childrenOf(described)) if (isContainer(child.value)) containers.push(child);
  return containers;
}

/** The items or members that have a schema. */
export function* childrenOf({ value, schema, path }: DescribedValue): Generator<DescribedValue> {
  if (Array.isArray(value)) {
    const items = itemSchema(schema);
    for (const [index, item] of value.entries())
      if (items) yield { value: item, schema: items, path: path.index(index) };
    return;
  }
  for (const [name, member] of isContainer(value) ? Object.entries(value) : []) {
    const below = memberSchema(schema, name);
    if (below)
      yield {
        value: member,
        schema: below,
        path: propertySchema(schema, name) ? path.child(name) : path.key(name),
      };
  }
}
