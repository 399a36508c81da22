// An item's partner is the old item that stands for it: the one with its key, or else an equal one. Its index never counts.
// cel-partners.ts is the CEL form.
import { Fingerprints } from "../../base/json/fingerprints.js";
import { isObject, isSameJson } from "../../base/json/values.js";
import { memoized } from "../../base/memoized.js";
import type { Frame } from "../js/frame.js";
import { type Walker, walkerOf } from "../js/walk.js";
import { type Compiled, keyMaker, toJs } from "../passes/to-js.js";
import { collectionType, isOverMap, itemOf, keyOf } from "../tree/inspect.js";
import type { Expression, Loop } from "../tree/nodes.js";
import { type Behind, declared, keyFieldsOf, valueBehind } from "./behind.js";
import { type Summarize, summaryOf } from "./same-values.js";

/** An item is tried against this many old items of its key, so that a list of duplicates cannot take quadratic time. */
const MAX_PARTNERS = 16;

/** One value for several, to be a key of a `Map`. It is `undefined` if all of them are. */
export function jointValue(values: readonly Expression[]): Compiled {
  const [first, second] = values;
  if (first === undefined) return () => undefined;
  return second === undefined ? toJs(first) : keyMaker(values);
}

/** A map's key, or the key fields of a keyed list. An ordinary list has none. */
export function pairingKeysOf(loop: Loop): readonly Expression[] {
  return isOverMap(loop) ? [keyOf(loop)] : keyFieldsOf(loop);
}

/** The values by which an item with no key pairs. In a keyed list such an item is a rare mistake, so its own lists are left out. */
export const pairingValuesOf: (loop: Loop) => readonly Behind[] = memoized((loop) => {
  const [type, keys] = [collectionType(loop), keyFieldsOf(loop)];
  if (type.kind === "list" && type.keysAreRequired) return keys.map(valueBehind);
  return declared(itemOf(loop)).filter((one) => keys.length === 0 || !("loop" in one));
});

/** Gives an item and its partners the same text. Without `byValue`, all the items that have no key are partners. */
export function pairingSummary(loop: Loop, byValue: boolean, fingerprints: Fingerprints): Summarize {
  const keyAt = jointValue(pairingKeysOf(loop));
  const summarizeValues = summaryOf(byValue ? pairingValuesOf(loop) : [], "loose", fingerprints);
  return (frame) => {
    const key = keyAt(frame);
    return key === undefined
      ? `${fingerprints.text(`=${summarizeValues(frame)}`)}`
      : `key ${fingerprints.json(key)}`;
  };
}

/** The positions of the items of one old list, by key. */
class OldItems {
  readonly #items: readonly unknown[];
  readonly #loop: Loop;
  readonly #keyAt: Compiled;
  readonly #old: Frame;
  #byKey: Map<unknown, number[]> | undefined;
  /** The first key that was asked for, if no item has it. */
  #missing: { readonly key: unknown } | undefined;
  /** The items past `MAX_PARTNERS`, by fingerprint. They are partners only of an identical item. */
  readonly #surplus = new Map<number, number>();
  readonly #fingerprints = new Fingerprints();

  constructor(loop: Loop, keyAt: Compiled, old: Frame, items: readonly unknown[]) {
    this.#items = items;
    this.#loop = loop;
    this.#keyAt = keyAt;
    this.#old = old;
  }

  partnersOf(key: unknown, item: unknown): readonly number[] {
    if (this.#byKey === undefined && this.#isOnlyMissing(key)) return [];
    this.#byKey ??= this.#index();
    const positions = this.#byKey.get(key) ?? [];
    const identical =
      positions.length < MAX_PARTNERS ? undefined : this.#surplus.get(this.#fingerprints.json(item));
    return identical !== undefined && isSameJson(item, this.#items[identical])
      ? [...positions, identical]
      : positions;
  }

  /** Most updates add one item at most, and one walk that does not find its key costs less than an index. */
  #isOnlyMissing(key: unknown): boolean {
    if (this.#missing === undefined && !this.#some((one) => one === key)) this.#missing = { key };
    return this.#missing !== undefined && this.#missing.key === key;
  }

  /** Calls `test` with the key and the position of each item, until it gives true. */
  #some(test: (key: unknown, at: number) => unknown): boolean {
    const loop = this.#loop;
    return walkerOf(loop).some(this.#old, (old) => test(this.#keyAt(old), old.keys[loop.slot] as number));
  }

  #index(): Map<unknown, number[]> {
    const byKey = new Map<unknown, number[]>();
    this.#some((key, at) => {
      const positions = byKey.get(key);
      if (positions === undefined) byKey.set(key, [at]);
      else if (positions.length < MAX_PARTNERS) positions.push(at);
      else this.#surplus.set(this.#fingerprints.json(this.#items[at]), at);
    });
    return byKey;
  }
}

/** Finds the old items that have the key of a loop's current item, and makes them current in the old frame. */
export class Partners {
  readonly #loop: Loop;
  readonly #walker: Walker;
  readonly #keyAt: Compiled;

  constructor(loop: Loop) {
    this.#loop = loop;
    this.#walker = walkerOf(loop);
    this.#keyAt = jointValue(pairingKeysOf(loop));
  }

  hasKey(frame: Frame): boolean {
    return this.#keyAt(frame) !== undefined;
  }

  /** Enters each partner in turn, until `test` is true. */
  some(frame: Frame, test: () => boolean): boolean {
    const [walker, old] = [this.#walker, frame.old as Frame];
    const items = walker.collectionAt(old);
    const at = frame.keys[this.#loop.slot] as number | string;
    if (isObject(items)) return Object.hasOwn(items, at) && walker.enter(old, items, at) && test();
    if (!Array.isArray(items)) return false;
    // Most items are where they were, and then no index of the list is needed.
    const isUnmoved =
      (at as number) < items.length &&
      walker.enter(old, items, at) &&
      this.#keyAt(old) === this.#keyAt(frame);
    if (isUnmoved && test()) return true;
    return this.#indexes(frame, items).some(
      (one) => !(isUnmoved && one === at) && walker.enter(old, items, one) && test(),
    );
  }

  /** Gives false if the item has no partner. */
  enterFirst(frame: Frame): boolean {
    const items = this.#walker.collectionAt(frame.old as Frame);
    if (!Array.isArray(items)) return this.some(frame, () => true);
    const [first] = this.#indexes(frame, items);
    return first !== undefined && this.#walker.enter(frame.old as Frame, items, first);
  }

  #indexes(frame: Frame, items: readonly unknown[]): readonly number[] {
    const old = frame.old as Frame;
    if (!old.memos.has(this)) old.memos.set(this, new Map());
    const known = old.memos.get(this) as Map<object, OldItems>;
    if (!known.has(items)) known.set(items, new OldItems(this.#loop, this.#keyAt, old, items));
    return (known.get(items) as OldItems).partnersOf(this.#keyAt(frame), frame.values[this.#loop.slot]);
  }
}
