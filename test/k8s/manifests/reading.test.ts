import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readDocument } from "../../../src/k8s/manifests/read-document.js";
import { documentSpans } from "../../../src/k8s/manifests/spans.js";
import { YAML_SAMPLES } from "../../support/yaml-samples.js";

const read = (text) =>
  [...documentSpans(text)].map((span) => readDocument(text, span)).filter(({ value }) => value !== null);
const values = (text) => read(text).map(({ value }) => value);

test.each(YAML_SAMPLES)("%s", (_, text, value) => expect(values(text)).toEqual([{ a: value }]));

test.each([
  ["empty documents", "---\n# c\n--- # c\na: 1\n---\n\n---\nb: 2\n...\n"],
  ["CRLF", "a: 1\r\n---\r\nb: 2\r\n"],
  ["CR", "a: 1\r---\rb: 2\r"],
  ["files with byte-order marks, joined", "\ufeffa: 1\n\ufeff---\n\ufeffb: 2"],
  ["JSON objects in a row", '{"a": 1}\n{"b":\t2}'],
])("%s", (_, text) => expect(values(text)).toEqual([{ a: 1 }, { b: 2 }]));

test("__proto__ is a key like any other", () => {
  expect(JSON.stringify(values("__proto__: {a: 1}"))).toBe('[{"__proto__":{"a":1}}]');
});

const bomb = [
  "a0: &a0 [x, x]",
  ...Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`),
].join("\n");

test.each([
  [bomb, "aliases expand to more than"],
  ["a: &a [*a]", 'no anchor "a"'],
  ["a: .inf", "JSON has no .inf"],
  ["a: {{ .Values.a }}", "render templates"],
  ["{{- if .Values.on }}\na: 1\n{{- end }}", "looks like an unrendered Helm template"],
  [`a: [$${"{A}"}]`, "looks like a variable"],
  ["a: [::/0]", "put it in quotes"],
  ["a: [http://x?y]", "put it in quotes"],
  ["a: 1 # c\u2028b: 2", "U+2028 for the end of a line"],
  ["a: \u0085", "control character U+0085"],
  ['a: 1\n---\n{"a": "\u0085"}', "control character U+0085"],
  ["%YAML 1.1\n---\na: 1", "directive"],
  ['a: "\\/"', "cannot read the escape"],
  ["a: &x.y 1", "only letters, digits"],
  ["a: !!int x", "is no !!int"],
  ["a: {<<: 1}", "<< takes a mapping"],
  ["a: 1\n...\nb: 2", "must start with ---"],
  ["[".repeat(100_000), "nested more than 500 deep"],
  [`{"items": [${"{},".repeat(62)} {} {}, {}, {}]}`, "Unexpected flow-map-start"],
])("bad input %# is refused with its cause", (text, message) => expect(() => read(text)).toThrow(message));

const list = {
  apiVersion: "v1",
  items: Array.from({ length: 500 }, (_, at) => ({ name: `n${at}-`, more: [at] })),
  kind: "List",
};

test("a second `items` replaces a long one", () => {
  expect(values(`${stringify(list)}items: [1]`)).toEqual([{ ...list, items: [1] }]);
});

test.each([
  ["YAML", stringify(list, { indentSeq: false })],
  ["indented YAML", stringify(list)],
  ["JSON", JSON.stringify(list, null, 4)],
  ["JSON on one line", JSON.stringify(list)],
  ["flow style", stringify(list, { collectionStyle: "flow" })],
  ["YAML with an anchor", stringify(list).replace("name: n300-", "name: &n n300-")],
])("a long List in %s keeps its items and their places", (_, text) => {
  const [document] = read(text);
  expect(document.value).toEqual(list);
  for (const at of list.items.keys()) {
    expect(text.slice(document.offsetOf(["items", at, "name"])).slice(0, 8)).toMatch(
      new RegExp(`^"?n${at}-`),
    );
  }
});
