// Which old item stands for the current one: the one with its key, or else an equal one. Never the one at its index.
import { and, choose, equal, not, or, TRUE } from "../../base/cel/logic.js";
import { binary, type Cel, call, index, list, loop as loopNode } from "../../base/cel/tree.js";
import { Fingerprints } from "../../base/json/fingerprints.js";
import { isObject, isSameJson } from "../../base/json/values.js";
import type { CelScope, Expression, Iteration, Loop } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import { collectionType, enter, someItem } from "../expression/loop.js";
import { nameOf } from "../expression/selector.js";
import { type Behind, declared, keysOf, valueBehind } from "./behind.js";
import { celSame, type Identify, identifier } from "./likeness.js";

/** An item is tried against this many old items of its key, so that a list of duplicates cannot take quadratic time. */
export const MAX_PARTNERS = 16;

/** One value for several, to be a key of a `Map`. It is `undefined` if all of them are. */
export function jointValue(values: readonly Expression[]): (frame: Frame) => unknown {
  if (values.length === 1) return (values[0] as Expression).evaluate;
  return (frame) => {
    const found = values.map((value) => value.evaluate(frame));
    return found.every((one) => one === undefined) ? undefined : JSON.stringify(found);
  };
}

function keyReader(loop: Loop): (frame: Frame) => unknown {
  return jointValue(loop.key ? [loop.key] : keysOf(loop));
}

/** What makes an item the same one when it has no key. In a keyed list that is a rare mistake, so its own lists are left out. */
function identityOf(loop: Loop): Behind[] {
  const type = collectionType(loop);
  if (type.kind === "list" && type.keysAreRequired) return keysOf(loop).map(valueBehind);
  return declared(loop.item).filter((one) => keysOf(loop).length === 0 || !("loop" in one));
}

/** Names the current item so that the items it pairs with get the same name. Without `byValue`, all keyless items pair. */
export function pairingIdentifier(loop: Loop, byValue: boolean, fingerprints: Fingerprints): Identify {
  const keyOf = keyReader(loop);
  const identifyValue = identifier(byValue ? identityOf(loop) : [], "loose", fingerprints);
  return (frame) => {
    const key = keyOf(frame);
    return key === undefined
      ? `${fingerprints.text(`=${identifyValue(frame)}`)}`
      : `key ${fingerprints.json(key)}`;
  };
}

/** The old items of one list, by key. */
class OldItems {
  readonly #items: readonly unknown[];
  readonly #byKey = new Map<unknown, number[]>();
  /** Those past `MAX_PARTNERS`, which count only for an identical item. */
  readonly #surplus = new Map<number, number>();
  readonly #fingerprints = new Fingerprints();

  constructor(loop: Loop, keyOf: (frame: Frame) => unknown, old: Frame, items: readonly unknown[]) {
    this.#items = items;
    someItem(loop, old, () => {
      const [key, at] = [keyOf(old), old.keys[loop.slot] as number];
      const indexes = this.#byKey.get(key);
      if (indexes === undefined) this.#byKey.set(key, [at]);
      else if (indexes.length < MAX_PARTNERS) indexes.push(at);
      else this.#surplus.set(this.#fingerprints.json(items[at]), at);
    });
  }

  partnersOf(key: unknown, item: unknown): readonly number[] {
    const indexes = this.#byKey.get(key) ?? [];
    const identical =
      indexes.length < MAX_PARTNERS ? undefined : this.#surplus.get(this.#fingerprints.json(item));
    return identical !== undefined && isSameJson(item, this.#items[identical])
      ? [...indexes, identical]
      : indexes;
  }
}

/** Finds the old items that have the key of a loop's current item, and makes them current in the old frame. */
export class Partners {
  readonly #loop: Loop;
  readonly #keyOf: (frame: Frame) => unknown;

  constructor(loop: Loop) {
    this.#loop = loop;
    this.#keyOf = keyReader(loop);
  }

  hasKey(frame: Frame): boolean {
    return this.#keyOf(frame) !== undefined;
  }

  /** Tries the partners until `test` is true. */
  some(frame: Frame, test: () => boolean): boolean {
    const [loop, old] = [this.#loop, frame.old as Frame];
    const items = loop.collection.evaluate(old);
    const at = frame.keys[loop.slot] as number | string;
    if (isObject(items)) return Object.hasOwn(items, at) && enter(loop, old, items, at) && test();
    if (!Array.isArray(items)) return false;
    // Most items are where they were, and then no index of the list is needed.
    const isInPlace =
      (at as number) < items.length && enter(loop, old, items, at) && this.#keyOf(old) === this.#keyOf(frame);
    if (isInPlace && test()) return true;
    return this.#indexes(frame, items).some(
      (one) => !(isInPlace && one === at) && enter(loop, old, items, one) && test(),
    );
  }

  /** Gives false if there is none. */
  enterFirst(frame: Frame): boolean {
    const items = this.#loop.collection.evaluate(frame.old as Frame);
    if (!Array.isArray(items)) return this.some(frame, () => true);
    const [first] = this.#indexes(frame, items);
    return first !== undefined && enter(this.#loop, frame.old as Frame, items, first);
  }

  #indexes(frame: Frame, items: readonly unknown[]): readonly number[] {
    const old = frame.old as Frame;
    if (!old.memos.has(this)) old.memos.set(this, new Map());
    const known = old.memos.get(this) as Map<object, OldItems>;
    if (!known.has(items)) known.set(items, new OldItems(this.#loop, this.#keyOf, old, items));
    return (known.get(items) as OldItems).partnersOf(this.#keyOf(frame), frame.values[this.#loop.slot]);
  }
}

/** The old side of a loop in CEL, beside the current item of `now`. */
export interface CelPartners extends Iteration {
  readonly hasKey: Cel;
  readonly sameKey: Cel;
}

export function celPartners(loop: Loop, now: CelScope, old: CelScope): CelPartners {
  const iteration = old.over(loop, loop.name.replace("item", "old"));
  const keys = loop.key ? [loop.key] : keysOf(loop);
  return {
    ...iteration,
    hasKey: or(...keys.map((key) => key.cel(now).isPresent)),
    sameKey: celSame(keys.map(valueBehind), now, iteration.inner, "loose"),
  };
}

/** Whether an old list holds the current item just as it is. The first test is the cheap one. */
export function celIsStored(loop: Loop, now: CelScope, { range }: Iteration): Cel {
  const [item, at] = [loop.item.cel(now).value, now.keyOf(loop)];
  return or(
    and(binary(at, "<", call("size", range)), equal(index(range, at), item)),
    binary(item, "in", range),
  );
}

/** Whether `test` holds for an old item that pairs with the current one, by key or else by value. */
export function celSomeEqualItem(
  loop: Loop,
  now: CelScope,
  old: CelScope,
  test: (old: CelScope) => Cel,
): Cel {
  const partners = celPartners(loop, now, old);
  const holds = test(partners.inner);

  const pairs = choose(
    partners.hasKey,
    partners.sameKey,
    celSame(identityOf(loop), now, partners.inner, "loose"),
  );
  const item = loop.item.cel(now).value;
  if (!loop.key && loop.item.type.kind === "scalar" && !holds.locals.has(partners.item.name))
    return and(binary(item, "in", partners.range), holds);
  if (loop.key || loop.collection.loops.length > 0 || loop.item.type.kind === "scalar")
    return partners.call("exists", and(pairs, holds));

  // Comparing items by value takes much text, so the rules of a list share one table of partners.
  const row = choose(celIsStored(loop, now, partners), list(item), partners.call("filter", pairs));
  const table = now.share(`partners of ${nameOf(loop.collection)}`, now.over(loop).call("map", row));
  const found = index(table, now.keyOf(loop));
  return holds.text === TRUE.text
    ? not(equal(found, list()))
    : loopNode(found, "exists", [partners.item], holds);
}
