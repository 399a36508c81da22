import { Path } from "../field/path.js";
import type { Slot } from "./classify.js";
import { compileRead, type Read } from "./reader.js";
import type { ListShape, Shape } from "./shape.js";

export interface Step {
  readonly type: "property" | "key";
  readonly name: string;
}

/** A field of a kind, resolved once at start-up. */
export interface Selector {
  /** Has `[*]` for each of `lists`. */
  readonly path: Path;
  readonly shape: Shape;
  readonly slot: Slot;
  /** The lists that `each` went through, outermost first. */
  readonly lists: readonly ListSelector[];
  /** The way from an item of the last of `lists`, or else from the object. */
  readonly steps: readonly Step[];
  /** Follows `steps`, and gives `undefined` if the field is not set, `MISTYPED`, or the value as it is. */
  readonly read: Read;
}

export interface ListSelector extends Selector {
  readonly shape: ListShape;
}

function readable(selector: Omit<Selector, "read">): Selector {
  const { steps, shape, slot } = selector;
  return {
    ...selector,
    read: compileRead(
      steps.map(({ name }) => name),
      shape,
      slot,
    ),
  };
}

export function rootSelector(shape: Shape): Selector {
  return readable({ path: Path.root, shape, slot: "property", lists: [], steps: [] });
}

export function propertyOf(parent: Selector, name: string): Selector {
  const path = parent.path.child(name);
  const shape = parent.shape.kind === "object" ? parent.shape.fields.get(name) : undefined;
  if (shape === undefined) throw new Error(`the schema has no field ${path}`);
  const steps: Step[] = [...parent.steps, { type: "property", name }];
  return readable({ path, shape, slot: "property", lists: parent.lists, steps });
}

export function entryOf(map: Selector, name: string): Selector {
  if (map.shape.kind !== "map") throw new Error(`entry() takes a map, and ${map.path} is not one`);
  const steps: Step[] = [...map.steps, { type: "key", name }];
  return readable({ path: map.path.key(name), shape: map.shape.value, slot: "key", lists: map.lists, steps });
}

export function itemOf(list: Selector): Selector {
  if (list.shape.kind !== "list") throw new Error(`each() takes a list, and ${list.path} is not one`);
  const lists = [...list.lists, { ...list, shape: list.shape }];
  return readable({ path: list.path.each(), shape: list.shape.item, slot: "item", lists, steps: [] });
}

/** The field by which the items of `list` pair, if it has one. */
export function keyOf(list: ListSelector): Selector | undefined {
  return list.shape.key === undefined ? undefined : propertyOf(itemOf(list), list.shape.key);
}

/** The outermost list that holds the field, or else the field itself. */
export function outermost(selector: Selector): Selector {
  return selector.lists[0] ?? selector;
}

/** The lists whose items a check of `selectors` visits. */
export function scopeOf(selectors: readonly Selector[]): readonly ListSelector[] {
  const deepest = selectors.reduce((a, b) => (b.lists.length > a.lists.length ? b : a));
  const stray = selectors.find(({ lists }) =>
    lists.some((list, depth) => `${list.path}` !== `${deepest.lists[depth]?.path}`),
  );
  if (stray !== undefined) {
    throw new Error(`${stray.path} and ${deepest.path} are in different lists: read one list whole instead`);
  }
  return deepest.lists;
}

/** The only list around all of `selectors`, for blocks that compare items with each other. */
export function soleListOf(selectors: readonly Selector[], block: string): ListSelector {
  const [list, ...deeper] = scopeOf(selectors);
  if (list === undefined || deeper.length > 0 || selectors.some(({ lists }) => lists.length === 0)) {
    throw new Error(`${block}() takes fields of the items of one list that is in no other list`);
  }
  return list;
}

/** Whether a field is a scalar that is reached through no map. */
export function isCell({ shape, steps }: Selector): boolean {
  return shape.kind === "scalar" && steps.every(({ type }) => type === "property");
}
