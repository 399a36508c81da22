// The keys under which an index finds an object.
import { memoized } from "../../base/memoized.js";
import { keyMaker, toJs } from "../passes/to-js.js";
import type { Index, KeyDefinition } from "../tree/lookup.js";
import { loopsAround } from "../tree/loops.js";
import { Frame } from "./frame.js";
import { visitItems } from "./walk.js";

type KeyVisitor = (frame: Frame, visit: (key: string) => void) => void;

/** Gives a function that calls `visit` with each key of a frame's object, while the item that gave it is the current one. */
export const keyVisitor: (definition: KeyDefinition) => KeyVisitor = memoized(({ values, applies }) => {
  const [loops, appliesAt, keyAt] = [loopsAround([applies, ...values]), toJs(applies), keyMaker(values)];
  return (frame, visit) =>
    visitItems(loops, frame, () => {
      const key = appliesAt(frame) === true ? keyAt(frame) : undefined;
      if (key !== undefined) visit(key);
    });
});

export function keysIn(index: Index, object: unknown): Set<string> {
  const [keys, frame] = [new Set<string>(), new Frame(object)];
  for (const definition of index) keyVisitor(definition)(frame, (key) => keys.add(key));
  return keys;
}

/** Throws for a key that is made of the items of unrelated lists. */
export function indexBy(definitions: readonly KeyDefinition[]): Index {
  for (const definition of definitions) keyVisitor(definition);
  return definitions;
}
