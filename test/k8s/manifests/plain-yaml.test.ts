// The quick reader gives what the full one gives, or gives up.
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readPlainDocument } from "../../../src/k8s/manifests/plain-yaml.js";
import { readEditableDocument } from "../../../src/k8s/manifests/read-document.js";
import { SEED } from "../../support/arbitraries.js";
import { yamlScrap } from "../../support/yaml-scraps.js";

const RUNS = Number(process.env.CASES ?? 6000);

function pathsIn(value, path = []) {
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return [
    path,
    ...members.flatMap(([key, member]) =>
      pathsIn(member, [...path, Array.isArray(value) ? Number(key) : key]),
    ),
  ];
}

/** Gives whether the quick reader took the text. */
function agrees(text) {
  const span = { start: 0, end: text.length };
  const quick = readPlainDocument(text, span);
  if (quick === undefined) return false;
  const described = ({ value, offsetOf }) =>
    JSON.stringify([value, pathsIn(value).map(offsetOf)], (_, one) =>
      typeof one === "bigint" ? Number(one) : one,
    );
  expect(described(quick), text).toBe(described(readEditableDocument(text, span)));
  return true;
}

const PIECES = [
  " ",
  "  ",
  "\n",
  "\n\n",
  "#",
  " #",
  ":",
  ": ",
  "-",
  "- ",
  "'",
  '"',
  "\\",
  "|",
  ">",
  "[",
  "]",
  "{",
  "}",
  ",",
  "a",
  "web:1",
  "no",
  "0x1F",
  "1.5",
  "~",
  "é",
  "\u00a0",
  "*",
  "&",
  "...",
  "long words go on and on",
];
const scrap = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join(""));
const key = fc.constantFrom("a", "b", "a.io/b", "c d", "kind", "1");
const { mapping } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    scrap,
    fc.constantFrom(1, true, null, "a"),
    fc.array(tie("value"), { maxLength: 3 }),
    tie("mapping"),
  ),
  mapping: fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
}));
const style = fc.record({
  indent: fc.constantFrom(1, 2, 4),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(0, 20),
  minContentWidth: fc.constant(5),
  nullStr: fc.constantFrom("", "null"),
  singleQuote: fc.boolean(),
  blockQuote: fc.constantFrom("folded", "literal", false),
  doubleQuotedMinMultiLineLength: fc.constant(5),
});
const printed = fc.tuple(mapping, style).map(([value, options]) => stringify(value, options));
const bracketed = mapping.map((value) => `a: ${stringify(value, { collectionStyle: "flow", lineWidth: 0 })}`);
const damaged = fc
  .tuple(fc.oneof(printed, bracketed), fc.nat(), fc.nat(2), scrap)
  .map(
    ([text, at, dropped, added]) =>
      text.slice(0, at % text.length) + added + text.slice((at % text.length) + dropped),
  );

test.each([
  ["printed", printed, 0.2],
  ["in brackets", bracketed, 0.2],
  ["damaged", damaged, 0.03],
  ["odd", yamlScrap.map((text) => `${text}\n`), 0.005],
])("documents that are %s", (_, arbitrary, share) => {
  const taken = fc.sample(arbitrary, { seed: SEED, numRuns: RUNS }).filter(agrees);
  expect(taken.length).toBeGreaterThan(RUNS * share);
});
