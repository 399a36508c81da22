import type { Cidr } from "./cidr.js";

function widestFirst(a: Cidr, b: Cidr): number {
  if (a.first !== b.first) return a.first < b.first ? -1 : 1;
  return a.last === b.last ? 0 : a.last > b.last ? -1 : 1;
}

/** Finds overlaps in logarithmic time. Two CIDRs either nest or are disjoint, so the outermost suffice. */
export class CidrIndex {
  readonly #outermost: Cidr[] = [];

  constructor(entries: Iterable<Cidr>) {
    const distinct = new Map<string, Cidr>();
    for (const entry of entries) if (!distinct.has(entry.text)) distinct.set(entry.text, entry);
    for (const entry of [...distinct.values()].sort(widestFirst)) {
      const previous = this.#outermost.at(-1);
      if (previous === undefined || previous.last < entry.first) this.#outermost.push(entry);
    }
  }

  /** An outermost entry that shares an address with `cidr`; among equal entries, the earliest. */
  overlapping(cidr: Cidr): Cidr | undefined {
    let low = 0;
    let high = this.#outermost.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#outermost[middle] as Cidr).last < cidr.first) low = middle + 1;
      else high = middle;
    }
    const found = this.#outermost[low];
    return found !== undefined && found.first <= cidr.last ? found : undefined;
  }
}
