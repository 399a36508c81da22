/** A batch is run at once when it passes this size. That bounds its memory, and a larger review is never kept waiting. */
const MAX_BATCH_BYTES = 256 * 1024;

/**
 * Gathers what arrives in one turn of the event loop, and runs it at the end of that same turn.
 * Taking each step for several reviews in a row keeps its code in the CPU's caches.
 */
export class Batch<Item> {
  readonly #run: (items: readonly Item[]) => void;
  #items: Item[] = [];
  #bytes = 0;

  constructor(run: (items: readonly Item[]) => void) {
    this.#run = run;
  }

  add(item: Item, bytes: number): void {
    this.#items.push(item);
    this.#bytes += bytes;
    if (this.#bytes > MAX_BATCH_BYTES) this.#flush();
    else if (this.#items.length === 1) setImmediate(() => this.#flush());
  }

  #flush(): void {
    const items = this.#items;
    this.#items = [];
    this.#bytes = 0;
    this.#run(items);
  }
}
