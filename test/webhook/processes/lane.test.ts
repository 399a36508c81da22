import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Lane } from "../../../src/webhook/processes/lane.js";
import { folderWith } from "../../support/files.js";

const ENTRY = `process.on("message", ({ job }) => job && process.send({ id: job.id, attempt: { code: 200, text: "" } }));
  process.send({ isReady: true });`;

/** All the reviews wait while the process starts. Gives `name: code` for each, in the order of the answers. */
async function answered(reviews, code = ENTRY) {
  const entry = pathToFileURL(join(folderWith({ "entry.mjs": code }), "entry.mjs"));
  const lane = new Lane({ entry, setup: {}, lookups: [], overrides() {}, onOutput() {}, onStray() {} });
  const answers = [];
  const judge = ({ size = 1, kind = "A", ms = 50, isAbandoned = false }) =>
    lane.judge(
      { body: new Uint8Array(size), isAbandoned: () => isAbandoned },
      { kind },
      { ms, isLast: true },
    );
  await Promise.all(
    Object.entries(reviews).map(async ([name, review]) =>
      answers.push(`${name}: ${(await judge(review)).code}`),
    ),
  );
  lane.stop();
  return answers;
}

test.each([
  ["ordinary reviews go as they came", { a: { size: 3 }, b: { size: 1 }, c: { size: 2 } }, "abc"],
  ["of large reviews the smallest goes first", { a: { size: 3e6 }, b: { size: 1e6 }, c: {} }, "cba"],
  ["a short try goes before a long one", { a: { ms: 1000 }, b: { ms: 250 } }, "ba"],
  ["a kind does not wait for all of another", { a: {}, b: {}, c: { kind: "B" } }, "acb"],
])("%s", async (_, reviews, order) => {
  expect(await answered(reviews)).toEqual([...order].map((name) => `${name}: 200`));
});

test("when too many bytes wait, the largest review is refused, though it came first", async () => {
  expect(await answered({ a: { size: 40e6 }, b: { size: 30e6 }, c: {} })).toEqual([
    "a: 429",
    "c: 200",
    "b: 200",
  ]);
});

test("a review whose caller has gone is not judged", async () => {
  expect(await answered({ a: { isAbandoned: true }, b: {} })).toEqual(["a: 429", "b: 200"]);
});

test.each([
  ["cannot start", "process.exit(1)"],
  ["ends at every review", 'process.on("message", () => process.exit(1)); process.send({ isReady: true });'],
])("a process that %s gives an error, and no endless loop", async (_, code) => {
  expect(await answered({ a: {} }, code)).toEqual(["a: 500"]);
});
