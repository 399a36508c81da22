// Runs a loop, by making each item in turn the frame's current one.
import { memoized } from "../../base/memoized.js";
import type { Path } from "../../k8s/field/path.js";
import type { Place } from "../passes/place.js";
import { type Compiled, toJs } from "../passes/to-js.js";
import { classify } from "../schema/classify.js";
import { collectionType, isOverMap } from "../tree/inspect.js";
import type { Loop } from "../tree/nodes.js";
import type { Frame } from "./frame.js";

/** A loop, ready to run. */
export class Walker {
  /** Gives the list or map, or `undefined`. */
  readonly collectionAt: Compiled;
  readonly #slot: number;
  readonly #classify: (item: unknown) => unknown;

  constructor(loop: Loop) {
    const [{ item: shape }, position] = [collectionType(loop), isOverMap(loop) ? "key" : "item"] as const;
    this.collectionAt = toJs(loop.over);
    this.#slot = loop.slot;
    this.#classify = (item) => classify(item, shape, position);
  }

  /** Makes one item of `collection` the current one. Gives false for a map's value that is absent. */
  enter(frame: Frame, collection: unknown, key: number | string): boolean {
    frame.budget.step();
    const value = this.#classify((collection as Record<string | number, unknown>)[key]);
    frame.values[this.#slot] = value;
    frame.keys[this.#slot] = key;
    return value !== undefined;
  }

  /** Enters each item in turn, until `test` gives true. */
  some(frame: Frame, test: Compiled): boolean {
    const collection = this.collectionAt(frame) as unknown[] | object | undefined;
    if (collection === undefined) return false;
    // A walk may run inside another walk of the same loop, whose item must be put back.
    const value = frame.values[this.#slot];
    const key = frame.keys[this.#slot];
    const names = Array.isArray(collection) ? undefined : Object.keys(collection);
    const { length } = names ?? (collection as unknown[]);
    let isFound = false;
    for (let at = 0; at < length && !isFound; at++)
      isFound =
        this.enter(frame, collection, names === undefined ? at : (names[at] as string)) &&
        test(frame) === true;
    frame.values[this.#slot] = value;
    frame.keys[this.#slot] = key;
    return isFound;
  }
}

export const walkerOf: (loop: Loop) => Walker = memoized((loop) => new Walker(loop));

/** Calls `visit` at every item of the innermost of `loops`, or once if there are no loops. */
export function visitItems(
  loops: readonly Loop[],
  frame: Frame,
  visit: (frame: Frame) => void,
  depth = 0,
): void {
  const loop = loops[depth];
  if (loop === undefined) visit(frame);
  else
    walkerOf(loop).some(
      frame,
      depth === loops.length - 1 ? visit : () => visitItems(loops, frame, visit, depth + 1),
    );
}

/** A place's path, with the indexes and keys of the current items. */
export function pathAt({ path, loops }: Place, frame: Frame): Path {
  return loops.length === 0 ? path : path.bind(loops.map(({ slot }) => frame.keys[slot] as number | string));
}
