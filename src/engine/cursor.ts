import { classify, itemsOf, MISTYPED } from "../validator/classify.js";
import type { Fingerprints } from "../validator/fingerprints.js";
import { normalize } from "../validator/normalize.js";
import { compileValues, type ReadValues } from "../validator/reader.js";
import type { Check, Values } from "../validator/rule.js";
import type { ListSelector, Selector } from "../validator/selector.js";

/** A check with its reads listed once, as the hot path wants them. */
export interface Reader {
  readonly reads: readonly NamedSelector[];
  readonly readValues: ReadValues;
  /** The reads of lists, maps and objects, which the check is given as normalized copies. */
  readonly containers: readonly NamedSelector[];
}

interface NamedSelector {
  readonly name: string;
  readonly selector: Selector;
}

export function readerOf(check: Check): Reader {
  const reads = Object.entries(check.reads).map(([name, selector]) => ({ name, selector }));
  return {
    reads,
    readValues: compileValues(
      reads.map(({ name, selector }) => ({ name, read: selector.read, depth: selector.lists.length })),
    ),
    containers: check.shallow ? [] : reads.filter(({ selector }) => selector.shape.kind !== "scalar"),
  };
}

/** Walks the items of nested lists in one object, and reads fields at the current item. */
export class Cursor {
  readonly indexes: number[] = [];
  /** The object, then the current item of each list. */
  readonly #bases: unknown[];
  readonly #lists: readonly ListSelector[];
  /** What was derived from each outer base. Without it, reading a list beside each item is quadratic. */
  readonly #memos: (Map<object, unknown> | undefined)[] = [];

  constructor(object: unknown, lists: readonly ListSelector[]) {
    this.#bases = [object];
    this.#lists = lists;
  }

  /** Calls `visit` at every item of the innermost list, or once if there are no lists. */
  forEach(visit: () => void, depth = 0): void {
    const list = this.#lists[depth];
    if (list === undefined) {
      visit();
      return;
    }
    const items = itemsOf(list.read(this.#bases[depth]));
    for (let index = 0; index < items.length; index++) {
      const item = classify(items[index], list.shape.item, "item");
      if (item === MISTYPED) continue;
      this.indexes[depth] = index;
      this.#bases[depth + 1] = item;
      this.#memos[depth + 1] = undefined;
      this.forEach(visit, depth + 1);
    }
  }

  /** The values for a check, or nothing if it must be skipped for a wrong type. */
  values({ readValues, containers }: Reader): Values | undefined {
    const values = readValues(this.#bases);
    if (values === undefined) return undefined;
    for (const { name, selector } of containers) {
      values[name] = this.#derive(selector, selector.lists.length, () =>
        normalize(values[name], selector.shape),
      );
      if (values[name] === MISTYPED) return undefined;
    }
    return values;
  }

  /** Gives a function that names the values behind a violation at the current item. */
  identifier({ reads }: Reader, fingerprints: Fingerprints): () => string {
    const parts = [
      ...this.#lists.map((list, depth) => ({
        depth: depth + 1,
        of: (item: unknown): string =>
          fingerprints.pairing(item, list.shape, depth === this.#lists.length - 1),
      })),
      ...reads.map(({ selector }) => ({
        depth: selector.lists.length,
        of: (base: unknown): number => fingerprints.read(base, selector),
      })),
    ];
    return () => parts.map((part) => this.#derive<unknown>(part, part.depth, part.of)).join();
  }

  #derive<T>(key: object, depth: number, derive: (base: unknown) => T): T {
    if (depth === this.#lists.length) return derive(this.#bases[depth]);
    this.#memos[depth] ??= new Map();
    const memo = this.#memos[depth];
    if (!memo.has(key)) memo.set(key, derive(this.#bases[depth]));
    return memo.get(key) as T;
  }
}
