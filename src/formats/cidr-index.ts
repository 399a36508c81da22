import { type Cidr, compareRanges } from "./cidr.js";

/** A long list is thinned as it is read, so that millions of repeats are never held at once. */
const BATCH_SIZE = 65_536;

const widestFirst = (a: Cidr, b: Cidr): number => compareRanges(a, b) || a.prefix - b.prefix;

/** The sort is stable, so the earliest of equal entries stays. */
function outermostOf(entries: Cidr[]): Cidr[] {
  const outermost: Cidr[] = [];
  for (const entry of entries.sort(widestFirst)) {
    const previous = outermost.at(-1);
    if (previous === undefined || compareRanges(previous, entry) < 0) outermost.push(entry);
  }
  return outermost;
}

/** Finds overlaps in logarithmic time. Two CIDRs either nest or are disjoint, so the outermost suffice. */
export class CidrIndex {
  /** No two of the entries overlap. */
  readonly isDisjoint: boolean;
  readonly #outermost: readonly Cidr[];

  constructor(entries: Iterable<Cidr>) {
    let held: Cidr[] = [];
    let room = BATCH_SIZE;
    let count = 0;
    for (const entry of entries) {
      count++;
      if (held.push(entry) < room) continue;
      held = outermostOf(held);
      room = BATCH_SIZE + 2 * held.length;
    }
    this.#outermost = outermostOf(held);
    this.isDisjoint = this.#outermost.length === count;
  }

  /** An outermost entry that shares an address with `cidr`; among equal entries, the earliest. */
  overlapping(cidr: Cidr): Cidr | undefined {
    let low = 0;
    let high = this.#outermost.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (compareRanges(this.#outermost[middle] as Cidr, cidr) < 0) low = middle + 1;
      else high = middle;
    }
    const found = this.#outermost[low];
    return found !== undefined && compareRanges(found, cidr) === 0 ? found : undefined;
  }
}
