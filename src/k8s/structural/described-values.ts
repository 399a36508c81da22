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
  for (const described of containers) for (const child of childrenOf(described)) containers.push(child);
  return containers;
}

function* childrenOf({ value, schema, path }: DescribedValue): Generator<DescribedValue> {
  if (Array.isArray(value)) {
    const items = itemSchema(schema);
    for (const [index, item] of value.entries())
      if (items && isContainer(item)) yield { value: item, schema: items, path: path.index(index) };
    return;
  }
  for (const [name, member] of Object.entries(value as JsonObject)) {
    const below = memberSchema(schema, name);
    if (!below || !isContainer(member)) continue;
    const isProperty = propertySchema(schema, name) !== undefined;
    yield { value: member, schema: below, path: isProperty ? path.child(name) : path.key(name) };
  }
}
