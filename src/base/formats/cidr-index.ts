import { bitAt, type Cidr, firstDifference, overlap, parseCidr } from "./cidr.js";

const ROOT = 0;

/**
 * Finds overlaps in a binary tree of addresses. Two CIDRs either nest or are disjoint, so it keeps only the outermost.
 * The tree is plain numbers, since garbage-collecting an object for each entry would take most of the time.
 */
export class CidrIndex {
  /** Whether no two of the entries added so far overlap. */
  isDisjoint = true;
  readonly #list: readonly unknown[];
  /**
   * A link to the root, and then three cells for each fork: the first bit at which the ranges below it differ, and a link
   * for each value of that bit. A link is the position of a fork, or `~index` for an entry of the list.
   */
  readonly #cells: number[] = [];

  constructor(list: readonly unknown[]) {
    this.#list = list;
  }

  /** Adds an entry of the list. `cidr.index` must be its index there. */
  add(cidr: Cidr): void {
    const near = this.#nearest(cidr);
    const bit = near && firstDifference(near, cidr);
    if (near === undefined) {
      this.#cells[ROOT] = ~cidr.index;
    } else if (bit === undefined) {
      this.isDisjoint = false;
      if (cidr.prefix < near.prefix) this.#cells[this.#descend(cidr, cidr.prefix)] = ~cidr.index;
    } else {
      const cell = this.#descend(cidr, bit);
      const others = this.#at(cell);
      this.#cells[cell] = this.#cells.length;
      if (bitAt(cidr, bit)) this.#cells.push(bit, others, ~cidr.index);
      else this.#cells.push(bit, ~cidr.index, others);
    }
  }

  /** An outermost entry that shares an address with `cidr`; among equal entries, the earliest. */
  overlapping(cidr: Cidr): Cidr | undefined {
    const near = this.#nearest(cidr);
    return near && overlap(near, cidr) ? near : undefined;
  }

  #at(cell: number): number {
    return this.#cells[cell] as number;
  }

  /** Walks down the tree by the bits of `cidr` before bit `end`. Returns the cell of the link at which it stops. */
  #descend(cidr: Cidr, end: number): number {
    let cell = ROOT;
    for (let fork = this.#at(cell); fork > 0 && this.#at(fork) < end; fork = this.#at(cell))
      cell = fork + 1 + bitAt(cidr, this.#at(fork));
    return cell;
  }

  /** The entry that shares the most leading bits with `cidr`; of several inside `cidr`, the lowest. */
  #nearest(cidr: Cidr): Cidr | undefined {
    if (this.#cells.length === 0) return undefined;
    let link = this.#at(this.#descend(cidr, cidr.prefix));
    while (link > 0) link = this.#at(link + 1);
    return parseCidr(this.#list[~link] as string, ~link);
  }
}
