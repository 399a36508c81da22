import type { Cidr } from "./cidr.js";

function widestFirst(a: Cidr, b: Cidr): number {
  if (a.first !== b.first) return a.first < b.first ? -1 : 1;
  return a.last === b.last ? 0 : a.last > b.last ? -1 : 1;
}

/** Finds overlaps in logarithmic time. Two CIDRs either nest or are disjoint, so the outermost suffice. */
export class CidrIndex<Entry extends Cidr> {
  readonly #outermost: Entry[] = [];

  constructor(entries: readonly Entry[]) {
    for (const entry of entries.toSorted(widestFirst)) {
      const previous = this.#outermost.at(-1);
      if (previous === undefined || previous.last < entry.first) this.#outermost.push(entry);
    }
  }

  /** An outermost entry that shares an address with `cidr`; among equal entries, the earliest. */
  overlapping(cidr: Cidr): Entry | undefined {
    let low = 0;
    let high = this.#outermost.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#outermost[middle] as Entry).last < cidr.first) low = middle + 1;
      else high = middle;
    }
    const found = this.#outermost[low];
    return found !== undefined && found.first <= cidr.last ? found : undefined;
  }
}
