import { placeOf } from "../passes/place.js";
import { wordsOf } from "../passes/to-words.js";
import { REQUEST, USER } from "../schema/built-in-shapes.js";
import { objectShape, type Shape } from "../schema/shape.js";
import type { Declaration, FieldNode, Root } from "./nodes.js";

export const OBJECT_SLOT = 0;
export const USER_SLOT = 1;
export const REQUEST_SLOT = 2;
export const PARAMS_SLOT = 3;

/** What the rules of one validator start from. */
export interface RootFields {
  readonly object: FieldNode;
  readonly user: FieldNode;
  readonly request: FieldNode;
  readonly params: FieldNode;
}

const OWNERS: Partial<Record<Root["owner"], string>> = {
  user: "the requester",
  request: "the request",
  params: "params",
};

export function rootFields(shape: Shape, judgesSecrets = false, params: Shape = objectShape({})): RootFields {
  const declaration: Declaration = {
    slots: PARAMS_SLOT + 1,
    nesting: 0,
    loops: new Map(),
    unused: new Set(),
    judgesSecrets,
  };
  const rootField = (type: Shape, root: Root): FieldNode => ({ kind: "field", type, root, steps: [] });
  return {
    object: rootField(shape, { slot: OBJECT_SLOT, owner: "object", declaration }),
    user: rootField(USER, { slot: USER_SLOT, owner: "user", declaration }),
    request: rootField(REQUEST, { slot: REQUEST_SLOT, owner: "request", declaration }),
    params: rootField(params, { slot: PARAMS_SLOT, owner: "params", declaration }),
  };
}

export function propertyOf(parent: FieldNode, name: string): FieldNode {
  const { type: holder, root, steps } = parent;
  const type =
    holder.kind === "object" ? (holder.fields.get(name) ?? holder.namedOnly?.get(name)) : undefined;
  if (type === undefined)
    throw new Error(`${OWNERS[root.owner] ?? "the schema"} has no field ${placeOf(parent).path.child(name)}`);
  return { kind: "field", type, root, steps: [...steps, { type: "property", name }] };
}

export function entryOf(map: FieldNode, name: string): FieldNode {
  const { type, root, steps } = map;
  if (type.kind !== "map") throw new Error(`entry() takes a map, and ${wordsOf(map)} is not one`);
  return { kind: "field", type: type.item, root, steps: [...steps, { type: "key", name }] };
}

/** The names on the way from a field's root to the field. */
export function namesOf({ steps }: FieldNode): string[] {
  return steps.map(({ name }) => name);
}

/** Whether the field is the one that `names` lead to from its root. */
export function isAt({ steps }: FieldNode, names: readonly string[]): boolean {
  return steps.length === names.length && steps.every(({ name }, at) => name === names[at]);
}

export function isNameOrNamespace(field: FieldNode): boolean {
  return isAt(field, ["metadata", "name"]) || isAt(field, ["metadata", "namespace"]);
}
