import { Path } from "../../k8s/field/path.js";
import { classify } from "../schema/classify.js";
import { type ListShape, type MapShape, TEXT } from "../schema/shape.js";
import { alwaysPresent, distinctLoops } from "./build.js";
import type { Expression, Loop, Place } from "./expression.js";
import type { Frame } from "./frame.js";
import { selector } from "./selector.js";
import { typeName } from "./type.js";

const numbered = (names: readonly string[], stem: string, at: number): string =>
  names[at] ?? `${stem}${at + 1}`;

function keyOf(loop: Loop): Expression {
  const { source, place, loops, declaration, readsUser } = loop.item;
  return {
    type: TEXT,
    source: `key of ${source}`,
    operands: [],
    place,
    loops,
    declaration,
    readsUser,
    readsOld: false,
    readsOthers: false,
    evaluate: (frame) => frame.keys[loop.slot],
    cel: (scope) => alwaysPresent(scope.keyOf(loop)),
  };
}

function itemPlace({ place }: Expression, loop: Loop): Place {
  if (place === undefined) return { path: Path.root, loops: [] };
  return place.hidesIndexes ? place : { path: place.path.each(), loops: [...place.loops, loop] };
}

function newLoop(given: Expression, isEach: boolean, usedBy: string): Loop {
  const collection = given.collection ?? given;
  const { type, declaration, source, loops } = collection;
  if ((type.kind !== "list" && type.kind !== "map") || declaration === undefined)
    throw new Error(`${usedBy} takes a list or a map, and ${source} is ${typeName(type)}`);
  const name = isEach
    ? numbered(["item"], "item", loops.length)
    : numbered(["x", "y", "z"], "x", declaration.nesting);
  const loop = { slot: declaration.slots++, name, collection, isEach } as {
    -readonly [Name in keyof Loop]: Loop[Name];
  };
  loop.item = selector({
    type: type.item,
    source: isEach ? `${source}[*]` : name,
    place: itemPlace(collection, loop),
    loops: [...loops, loop],
    declaration,
    slot: type.kind === "map" ? "key" : "item",
    holder: collection.field?.holder ?? (collection.holdsOthers ? "other" : "computed"),
    base: loop.slot,
    steps: [],
  });
  loop.key = type.kind === "map" ? keyOf(loop) : undefined;
  return loop;
}

/** The loop that runs a rule once for each item. One collection has one such loop, however often it is asked for. */
export function eachLoop(collection: Expression, usedBy = "each()"): Loop {
  const { declaration, source, loops } = collection.collection ?? collection;
  // The items of two callbacks have one name, so the source alone does not tell their lists apart.
  const identity = `${loops.map(({ slot }) => slot)} ${source}`;
  const loop = declaration?.loops.get(identity) ?? newLoop(collection, true, usedBy);
  declaration?.loops.set(identity, loop);
  return loop;
}

/** A loop for one operator, and the expression that `body` makes of its item. */
export function innerLoop(
  collection: Expression,
  usedBy: string,
  body: (loop: Loop) => Expression,
): [Loop, Expression] {
  const loop = newLoop(collection, false, usedBy);
  const { declaration } = loop.item;
  declaration.nesting++;
  try {
    return [loop, body(loop)];
  } finally {
    declaration.nesting--;
  }
}

/** The loops that a rule of these expressions runs in, outermost first. */
export function loopsAround(expressions: readonly Expression[]): Loop[] {
  const loops = distinctLoops(expressions).sort((a, b) => a.item.loops.length - b.item.loops.length);
  for (const [depth, { isEach, item }] of loops.entries()) {
    if (!isEach)
      throw new Error(`the item of ${item.loops.at(-1)?.collection.source} is used outside its callback`);
    if (item.loops.length !== depth + 1) {
      const other = loops[depth - 1]?.item.source;
      throw new Error(
        `${other} and ${item.source} are in different lists: use some() or every() on one of them`,
      );
    }
  }
  return loops;
}

/** Makes an item of `collection` the current one. Gives false for a map's value that is absent. */
export function enter(
  { slot, item }: Loop,
  frame: Frame,
  collection: unknown,
  key: number | string,
): boolean {
  frame.budget.step();
  const value = classify((collection as Record<string | number, unknown>)[key], item.type, item.slot);
  frame.values[slot] = value;
  frame.keys[slot] = key;
  return value !== undefined;
}

/** Makes each item the current one in turn, until `test` is true. */
export function someItem(loop: Loop, frame: Frame, test: (frame: Frame) => unknown): boolean {
  const collection = loop.collection.evaluate(frame) as unknown[] | object | undefined;
  if (collection === undefined) return false;
  const { slot } = loop;
  // A walk may run inside another walk of the same loop.
  const value = frame.values[slot];
  const key = frame.keys[slot];
  const names = Array.isArray(collection) ? undefined : Object.keys(collection);
  const { length } = names ?? (collection as unknown[]);
  let isFound = false;
  for (let at = 0; at < length && !isFound; at++)
    isFound =
      enter(loop, frame, collection, names === undefined ? at : (names[at] as string)) &&
      test(frame) === true;
  frame.values[slot] = value;
  frame.keys[slot] = key;
  return isFound;
}

/** Calls `visit` at every item of the innermost of `loops`, or once if there are none. */
export function visitItems(
  loops: readonly Loop[],
  frame: Frame,
  visit: (frame: Frame) => void,
  depth = 0,
): void {
  const loop = loops[depth];
  if (loop === undefined) visit(frame);
  else
    someItem(
      loop,
      frame,
      depth === loops.length - 1 ? visit : () => visitItems(loops, frame, visit, depth + 1),
    );
}

/** A place's path, with the indexes and keys of the current items. */
export function pathAt({ path, loops }: Place, frame: Frame): Path {
  return loops.length === 0 ? path : path.bind(loops.map(({ slot }) => frame.keys[slot] as number | string));
}

export function collectionType({ collection }: Loop): ListShape | MapShape {
  return collection.type as ListShape | MapShape;
}
