import { factsOf, factsOfAll } from "../passes/analyse.js";
import { idOf } from "../passes/identity.js";
import { wordsOf } from "../passes/to-words.js";
import { asField, bareCollection, isPicked, itemOf } from "./inspect.js";
import type { Expression, Loop } from "./nodes.js";
import { isPlainList, typeName } from "./type.js";

const numbered = (names: readonly string[], stem: string, at: number): string =>
  names[at] ?? `${stem}${at + 1}`;

function newLoop(over: Expression, isEach: boolean, usedBy: string): Loop {
  const { declaration, loops } = factsOf(over);
  if ((over.type.kind !== "list" && over.type.kind !== "map") || declaration === undefined)
    throw new Error(`${usedBy} takes a list or a map, and ${wordsOf(over)} is ${typeName(over.type)}`);
  if (isPicked(over) && !isPlainList(over.type))
    throw new Error(
      `${usedBy} cannot walk ${wordsOf(over)}, which is inside a picked item: test each item with map(), and pick from the results`,
    );
  return {
    slot: declaration.slots++,
    owner: asField(over)?.root.owner ?? (over.kind === "lookup" ? "other" : "computed"),
    declaration,
    over,
    name: isEach
      ? numbered(["item"], "item", loops.length)
      : numbered(["x", "y", "z"], "x", declaration.nesting),
    isEach,
  };
}

/** The loop that runs a rule once for each item. One collection has one such loop, however often it is asked for. */
export function eachLoop(collection: Expression, usedBy = "each()"): Loop {
  const over = bareCollection(collection);
  const { declaration, loops } = factsOf(over);
  // The items of two callbacks may have one name, so their slots tell their lists apart.
  const id = `${loops.map(({ slot }) => slot)} ${idOf(over)}`;
  const loop = declaration?.loops.get(id) ?? newLoop(over, true, usedBy);
  declaration?.loops.set(id, loop);
  return loop;
}

/** A loop for one loop node, and the expression that `callback` makes of its item. */
export function callbackLoop(
  collection: Expression,
  usedBy: string,
  callback: (loop: Loop) => Expression,
): [Loop, Expression] {
  const loop = newLoop(bareCollection(collection), false, usedBy);
  loop.declaration.nesting++;
  try {
    return [loop, callback(loop)];
  } finally {
    loop.declaration.nesting--;
  }
}

/** How many loops a loop lies in. */
export function depthOf({ over }: Loop): number {
  return factsOf(over).loops.length;
}

/** The loops that a rule of these expressions runs in, outermost first. */
export function loopsAround(expressions: readonly Expression[]): Loop[] {
  const loops = factsOfAll(expressions).loops.toSorted((a, b) => depthOf(a) - depthOf(b));
  for (const [depth, loop] of loops.entries()) {
    if (!loop.isEach) throw new Error(`the item of ${wordsOf(loop.over)} is used outside its callback`);
    if (depthOf(loop) !== depth) {
      const [other, item] = [loops[depth - 1] as Loop, loop].map((one) => wordsOf(itemOf(one)));
      throw new Error(`${other} and ${item} are in different lists: use some() or every() on one of them`);
    }
  }
  return loops;
}
