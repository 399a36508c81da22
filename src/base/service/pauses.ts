import { setImmediate } from "node:timers/promises";

const SLICE_MS = 20;

/** Yields the items, and lets the event loop run now and then, so that a long loop holds up no watch and no probe. */
export async function* withPauses<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  let since = performance.now();
  for (const item of items) {
    yield item;
    if (performance.now() - since < SLICE_MS) continue;
    await setImmediate();
    since = performance.now();
  }
}
