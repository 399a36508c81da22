import { setImmediate as endOfTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { Batch } from "../../../src/webhook/server/batch.js";

test("a batch runs at the end of the turn, or at once when it holds too much", async () => {
  const runs = [];
  const batch = new Batch((items) => runs.push(items.join("")));
  batch.add("a", 5000);
  batch.add("b", 5000);
  expect(runs).toEqual([]);
  await endOfTurn();
  expect(runs).toEqual(["ab"]);

  batch.add("c", 200_000);
  batch.add("d", 200_000);
  expect(runs).toEqual(["ab", "cd"]);
  batch.add("e", 1);
  await endOfTurn();
  expect(runs.filter(Boolean)).toEqual(["ab", "cd", "e"]);
});
