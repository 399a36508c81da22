import { expect, test } from "vitest";
import { FairQueue } from "../../src/base/fair-queue.js";

/** An item's first letter is its group. */
function filled(...items) {
  const queue = new FairQueue();
  for (const item of items) queue.add(item, item[0], 0);
  return queue;
}

function take(queue, costs = {}) {
  const item = queue.take();
  queue.charge(item[0], costs[item[0]] ?? 1);
  return item;
}
const taken = (queue, count, costs) => Array.from({ length: count }, () => take(queue, costs)).join(" ");

test("groups take turns", () =>
  expect(taken(filled("a1", "a2", "a3", "b1", "b2"), 5)).toBe("a1 b1 a2 b2 a3"));

test("a group whose items cost more gets fewer turns", () =>
  expect(taken(filled("a1", "a2", "b1", "b2", "b3"), 5, { a: 10 })).toBe("a1 b1 b2 b3 a2"));

test("a group that comes late has saved nothing up", () => {
  const queue = filled("a1", "a2", "a3", "a4", "a5");
  taken(queue, 3);
  for (const item of ["b1", "b2", "b3"]) queue.add(item, "b", 0);
  expect(taken(queue, 4)).toBe("b1 a4 b2 a5");
});

test("groups that come back with one item each do not starve one with many", () => {
  const queue = filled("a1", "a2", "a3", "b", "c");
  const order = Array.from({ length: 9 }, () => {
    const item = take(queue);
    if (item.length === 1) queue.add(item, item, 0);
    return item;
  });
  expect(order).toContain("a3");
});
