// The manifest reader beside kubectl's, on the same bytes. No API server is needed.
import fc from "fast-check";
import { expect, test } from "vitest";
import { objectsIn } from "../../src/k8s/manifests/objects.js";
import { readDocument } from "../../src/k8s/manifests/read-document.js";
import { documentSpans } from "../../src/k8s/manifests/spans.js";
import { folderWith } from "../support/files.js";
import { run } from "../support/processes.js";
import { yamlScrap } from "../support/yaml-scraps.js";
import { binary } from "./support/api-server.js";

const head = (name) => `apiVersion: test.example/v1\nkind: Thing\nmetadata: {name: ${name}}\n`;

/** `undefined` if the file is refused. */
function ours(text) {
  try {
    const found = [...documentSpans(text)].flatMap((span) => [...objectsIn(readDocument(text, span).value)]);
    return found.every(({ is }) => is === "object")
      ? JSON.parse(JSON.stringify(found.map(({ object }) => object)))
      : undefined;
  } catch {
    return undefined;
  }
}

/** It goes on after a file that it refuses. */
async function kubectls(files) {
  const { stdout } = await run(binary("kubectl"), ["label", "--local", "-f", ".", "none-", "-o", "json"], {
    cwd: folderWith(files),
  });
  return JSON.parse(`[${stdout.replaceAll("}\n{", "},{")}]`).map(
    ({ metadata: { labels: _, ...metadata }, ...rest }) => ({ ...rest, metadata }),
  );
}

test("from scraps of YAML, kubectl takes no other object than the reader", async () => {
  const settings = { numRuns: Number(process.env.SCRAPS ?? 5000), seed: Number(process.env.SEED ?? 1) };
  const texts = fc.sample(yamlScrap, settings).map((text, at) => head(`n${at}`) + text);
  const theirs = await kubectls(Object.fromEntries(texts.map((text, at) => [`${at}.yaml`, text])));
  const compared = theirs
    .map((object) => ({ object, text: texts[object.metadata.name.slice(1)] }))
    .filter(({ text }) => ours(text) !== undefined);
  for (const { object, text } of compared) expect(ours(text), JSON.stringify(text)).toEqual([object]);
  // Otherwise a reader that refuses everything would pass.
  expect(compared.length).toBeGreaterThan(0.9 * theirs.length);
  expect(theirs.length).toBeGreaterThan(0.3 * texts.length);
});

const item = (name) => `{apiVersion: test.example/v1, kind: Thing, metadata: {name: ${name}}}`;

test.each([
  ["items in what is no List", `${head("outer")}items: [${item("inner")}]`],
  ["items that are null", `${head("outer")}items:\n---\n${head("next")}`],
  ["items with no type", "apiVersion: test.example/v1\nkind: ThingList\nitems: [{metadata: {name: a}}]"],
  ["a missing separator", `${head("a")}a: 1\n${head("b")}`],
  [
    "a repeated `items`",
    `apiVersion: v1\nkind: List\nitems:\n${`- ${item("a")}\n`.repeat(100)}"items": [${item("b")}]`,
  ],
])("%s", async (_, text) => expect(ours(text)).toEqual(await kubectls({ "a.yaml": text })));
