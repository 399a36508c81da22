interface Group<Item> {
  /** What its items have cost so far. */
  cost: number;
  readonly waiting: { readonly item: Item; readonly rank: number }[];
}

/**
 * A queue in which no group's flood holds up another group: the one that has cost the least goes next.
 * Within a group the lowest rank goes first, and then the earliest.
 */
export class FairQueue<Item> {
  readonly #groups = new Map<string, Group<Item>>();
  /** The cost of the group that went last. No group counts less, so one that was idle has saved nothing up. */
  #leastCost = 0;

  add(item: Item, name: string, rank: number): void {
    const group = this.#groups.get(name) ?? { cost: this.#leastCost, waiting: [] };
    group.waiting.splice(group.waiting.findLastIndex((one) => one.rank <= rank) + 1, 0, { item, rank });
    this.#groups.set(name, group);
  }

  take(): Item | undefined {
    let next: Group<Item> | undefined;
    for (const group of this.#groups.values())
      if (group.waiting.length > 0 && (next === undefined || group.cost < next.cost)) next = group;
    for (const [name, { waiting, cost }] of this.#groups)
      if (waiting.length === 0 && (next === undefined || cost <= next.cost)) this.#groups.delete(name);
    this.#leastCost = next?.cost ?? 0;
    return next?.waiting.shift()?.item;
  }

  /** Counts what an item that was taken has cost. */
  charge(name: string, cost: number): void {
    const group = this.#groups.get(name);
    if (group !== undefined) group.cost += cost;
  }

  items(): Item[] {
    return [...this.#groups.values()].flatMap(({ waiting }) => waiting.map(({ item }) => item));
  }

  remove(item: Item): void {
    for (const { waiting } of this.#groups.values()) {
      const at = waiting.findIndex((one) => one.item === item);
      if (at >= 0) waiting.splice(at, 1);
    }
  }
}
