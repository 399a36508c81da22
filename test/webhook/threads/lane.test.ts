import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Lane } from "../../../src/webhook/threads/lane.js";
import { folderWith } from "../../support/files.js";

const ENTRY = `import { parentPort } from "node:worker_threads";
  parentPort.on("message", ({ job }) => parentPort.postMessage({ id: job.id, answer: { code: 200, text: "" } }));
  parentPort.postMessage({ isReady: true });`;

/** All the reviews wait while the thread starts. Gives `size: code` for each, in the order of the answers. */
async function answered(order, sizes, isAbandoned = () => false) {
  const entry = pathToFileURL(join(folderWith({ "entry.mjs": ENTRY }), "entry.mjs"));
  const lane = new Lane({ entry, budgetMs: 30_000, lookups: [], onOutput() {}, onStray() {} }, order);
  const answers = [];
  const judge = (size) => lane.judge({ body: new Uint8Array(size), isAbandoned: () => isAbandoned(size) });
  await Promise.all(sizes.map(async (size) => answers.push(`${size}: ${(await judge(size)).code}`)));
  lane.stop();
  return answers;
}

test.each([
  ["smallest first", ["1: 200", "2: 200", "3: 200"]],
  ["as they come", ["3: 200", "1: 200", "2: 200"]],
])("a lane takes its reviews %s", async (order, expected) => {
  expect(await answered(order, [3, 1, 2])).toEqual(expected);
});

test("when too many bytes wait, the largest review is refused, though it came first", async () => {
  expect(await answered("smallest first", [40e6, 30e6, 1])).toEqual([
    "40000000: 429",
    "1: 200",
    "30000000: 200",
  ]);
});

test("a review whose caller has gone is not judged", async () => {
  expect(await answered("as they come", [1, 2], (size) => size === 1)).toEqual(["1: 429", "2: 200"]);
});
