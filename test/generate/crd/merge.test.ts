import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { mergeFiles } from "../../../src/generate/crd/merge/files.js";
import { printManifests } from "../../../src/k8s/manifests/print.js";
import { array, crdOf, object, specOf, text } from "../../support/crds.js";
import { folderWith, readText } from "../../support/files.js";
import { fieldgate } from "../../support/processes.js";

const CEL = "x-kubernetes-validations";
const crd = (spec) => crdOf("Thing", object({ spec }));

/** Also asserts that a second run changes no byte. */
async function merge(existing, generated, base) {
  async function once(input) {
    const folder = folderWith({ existing, generated: input, base: base ?? "" });
    const paths = {
      existing: join(folder, "existing"),
      generated: join(folder, "generated"),
      base: base && join(folder, "base"),
    };
    const { merged, notes } = await mergeFiles(paths);
    return {
      text: merged[0].text,
      notes: notes.map(({ outcome, subject }) => `${outcome} ${subject.split(" ").at(-1)}`),
    };
  }
  const first = await once(generated);
  expect((await once(first.text)).text).toBe(first.text);
  return first;
}

const STYLES = [
  (value) => stringify(value, { aliasDuplicateObjects: false }),
  (value) =>
    stringify(value, { aliasDuplicateObjects: false, indentSeq: false, sortMapEntries: true }).replaceAll(
      "\n",
      "\r\n",
    ),
  (value) => JSON.stringify(value, null, 2),
  (value) => JSON.stringify(value),
];

async function expectMerge({ existing, generated, base, merged, notes }) {
  for (const style of STYLES) {
    const result = await merge(crd(existing), style(crd(generated)), base && crd(base));
    expect(specOf(result.text.startsWith("{") ? JSON.parse(result.text) : parse(result.text))).toEqual(
      merged,
    );
    expect(result.notes).toEqual(notes);
  }
}

const rules = (...entries) =>
  object({ a: text() }, { [CEL]: entries.map(([rule, message]) => ({ rule, ...(message && { message }) })) });
const oneOf = [{ required: ["a"] }, { required: ["b"] }];

test.each([
  {
    title: "the generated value wins, and the rest is kept",
    existing: text({ maxLength: 5, pattern: "^a", enum: ["no"], description: "old" }),
    generated: text({ maxLength: 9 }),
    merged: text({ maxLength: 9, pattern: "^a", enum: ["no"] }),
    notes: ["overridden spec", "kept spec", "kept spec", "dropped spec"],
  },
  {
    title: "structure comes from the generator",
    existing: object(
      { gone: text({ format: "uri" }), changed: text({ maxLength: 1 }) },
      { required: ["changed"] },
    ),
    generated: object({ changed: { type: "integer" }, added: text() }),
    merged: object({ changed: { type: "integer" }, added: text() }),
    notes: ["dropped spec", "dropped spec.gone", "dropped spec.changed"],
  },
  {
    title: "items, additionalProperties, and properties named as keywords",
    existing: array({
      type: "object",
      additionalProperties: object({ pattern: text({ minLength: 1 }), type: text(), enum: text() }),
    }),
    generated: array({ type: "object", additionalProperties: object({ pattern: text() }) }),
    merged: array({ type: "object", additionalProperties: object({ pattern: text({ minLength: 1 }) }) }),
    notes: ["kept spec[*][*].pattern", "dropped spec[*][*].type", "dropped spec[*][*].enum"],
  },
  {
    title: "a oneOf is kept while its fields are",
    existing: object(
      { a: text(), b: text(), c: text() },
      {
        oneOf,
        not: { required: ["c"] },
        allOf: [{ required: ["a"] }, { properties: { c: { minLength: 1 } } }],
      },
    ),
    generated: object({ a: text(), b: text() }),
    merged: object({ a: text(), b: text() }, { oneOf, allOf: [{ required: ["a"] }] }),
    notes: ["kept spec", "dropped spec", "dropped spec", "kept spec", "dropped spec.c"],
  },
  {
    title: "CEL rules pair by rule, then by message",
    existing: rules(["same", "old words"], ["older", "edited"], ["by hand"], ["also by hand", "m"]),
    generated: rules(["newer", "edited"], ["same", "new words"], ["new"]),
    merged: rules(["newer", "edited"], ["same", "new words"], ["new"], ["by hand"], ["also by hand", "m"]),
    notes: ["overridden spec", "overridden spec", "kept spec", "kept spec"],
  },
  {
    title: "a CEL rule goes with the field that it reads",
    existing: { ...rules(["has(self.b)"], ["has(self.a)"]), properties: { a: text(), b: text() } },
    generated: rules(),
    merged: rules(["has(self.a)"]),
    notes: ["dropped spec", "kept spec", "dropped spec.b"],
  },
  {
    title: "an exclusive flag goes with its bound, and a contradiction is flagged",
    existing: { type: "integer", maximum: 9, exclusiveMaximum: true, minimum: 5 },
    generated: { type: "integer", maximum: 3 },
    merged: { type: "integer", maximum: 3, minimum: 5 },
    notes: ["overridden spec", "dropped spec", "kept spec", "review spec"],
  },
  {
    title: "three-way: what the generator stopped emitting goes",
    base: { ...rules(["old"]), maxProperties: 1 },
    existing: { ...rules(["old"], ["by hand"]), maxProperties: 1 },
    generated: object({ a: text() }),
    merged: rules(["by hand"]),
    notes: ["dropped spec", "kept spec", "dropped spec"],
  },
  {
    title: "three-way: hand edits stay, unless the generator changed the same value",
    base: text({ maxLength: 1, minLength: 1, pattern: "a", description: "d" }),
    existing: text({ maxLength: 5, minLength: 2, description: "by hand", default: "abc" }),
    generated: text({ maxLength: 1, minLength: 0, pattern: "a", description: "d" }),
    merged: text({ maxLength: 5, minLength: 0, description: "by hand", default: "abc" }),
    notes: ["kept spec", "overridden spec", "kept spec", "kept spec", "kept spec"],
  },
  {
    title: "three-way: required, and fields added or removed by hand",
    base: object({ a: text(), b: text(), c: text(), gone: text() }, { required: ["a"] }),
    existing: object({ a: text(), b: text(), own: text(), gone: text() }, { required: ["b", "gone"] }),
    generated: object({ a: text(), b: text(), c: text(), added: text() }, { required: ["a", "added"] }),
    merged: object({ a: text(), b: text(), own: text(), added: text() }, { required: ["added", "b"] }),
    notes: ["kept spec", "dropped spec", "kept spec", "kept spec.c", "dropped spec.gone", "kept spec.own"],
  },
  {
    title: "three-way: CEL rules edited or deleted by hand",
    base: rules(["one"], ["two", "m"], ["three"]),
    existing: rules(["two, edited", "m"]),
    generated: rules(["one"], ["two", "m"], ["three"], ["new"]),
    merged: rules(["two, edited", "m"], ["new"]),
    notes: ["kept spec", "kept spec", "kept spec"],
  },
])("$title", expectMerge);

test("CRDs and versions pair by name, and a three-way merge reaches outside the schema", async () => {
  const versions = (more, ...entries) => {
    const whole = crd(text());
    whole.spec.versions = entries.map(([name, spec]) => ({ ...crd(spec).spec.versions[0], name }));
    Object.assign(whole.metadata, more);
    return whole;
  };
  const other = stringify(crdOf("Other"));
  const result = await merge(
    `${other}---\n${stringify(versions({ annotations: { by: "hand" }, uid: "1" }, ["v1", text({ pattern: "a" })], ["v0", text()]))}`,
    `${stringify(versions({}, ["v2", text()], ["v1", text()]))}---\n${other}`,
    `${other}---\n${stringify(versions({}, ["v1", text()]))}`,
  );
  const [merged, untouched] = result.text.split("---\n");
  expect(parse(merged)).toEqual(
    versions({ annotations: { by: "hand" } }, ["v2", text()], ["v1", text({ pattern: "a" })], ["v0", text()]),
  );
  expect(untouched).toBe(other);
});

test.each(["\u007f", "\u0085", "\u009f", "\u2028", "\u2029", "\ufeff", "\uffff"])(
  "a control character is written escaped: %#",
  async (character) => {
    const escaped = `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const spec = object(
      { [`k${character}`]: text() },
      { enum: [{ a: `one\ntwo${character}` }], pattern: `^${character}` },
    );
    const spelled = (source) => source.replaceAll(character, escaped);
    const sources = [JSON.stringify(crd(spec)), stringify(crd(spec), { defaultStringType: "QUOTE_DOUBLE" })];
    const results = [printManifests([crd(spec)])];
    for (const existing of sources)
      for (const style of [STYLES[0], STYLES[3]])
        results.push((await merge(spelled(existing), style(crd(object({}))), crd(object({})))).text);
    for (const result of results) {
      expect(result).not.toContain(character);
      expect(specOf(parse(result))).toEqual(spec);
    }
  },
);

const written = (schema) => `# licence
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: "things.test.example"}
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
${schema}
    served: yes
---
other:   'document'
`;
const GENERATED = written(
  "        description: folded\n          text\n        minimum: -9223372036854775808 # low\n        type: integer\n",
);
const EXISTING = written(
  "        # Why not more.\n        maximum: 9223372036854775807 # high\n        enum: [0x10, 'no']\n        type: integer",
);
const MERGED = GENERATED.replace(
  "        minimum",
  "        # Why not more.\n        maximum: 9223372036854775807 # high\n        enum: [0x10, 'no']\n        minimum",
);

describe("the command", () => {
  const files = { existing: EXISTING, generated: GENERATED };
  const command = (cwd, ...args) => fieldgate(["crd", "merge", "existing", "generated", ...args], { cwd });

  test("keeps comments, quoting and digits of both files", async () => {
    const { code, stdout, stderr } = await command(folderWith(files));
    expect([code, stdout]).toEqual([0, MERGED]);
    expect(stderr).toContain("kept: things.test.example v1 (root): maximum: 9223372036854775807\n");
  });

  test("--check fails until --write has put the validation back", async () => {
    const cwd = folderWith(files);
    expect(await command(cwd, "--check")).toMatchObject({ code: 1, stdout: "" });
    expect(await command(cwd, "--write")).toMatchObject({ code: 0, stdout: "" });
    expect([readText(cwd, "existing"), readText(cwd, "generated"), readdirSync(cwd).length]).toEqual([
      EXISTING,
      MERGED,
      2,
    ]);
    expect(await command(cwd, "--check")).toMatchObject({ code: 0, stdout: "" });
  });

  test("--strict fails on a loss that --check lets pass, and not on a tighter bound", async () => {
    const bound = (maxLength) => crd(text({ maxLength }));
    const [looser, tighter] = [9, 1].map((to) => folderWith({ existing: bound(5), generated: bound(to) }));
    const runs = await Promise.all([
      command(looser, "--check"),
      command(looser, "--check", "--strict"),
      command(tighter, "--check", "--strict"),
      command(looser, "--strict"),
    ]);
    expect(runs.map(({ code }) => code)).toEqual([0, 1, 0, 2]);
  });

  test("a result that would not install is exit 1, and is not written", async () => {
    const generated = stringify(crd(text({ default: "b" })));
    const cwd = folderWith({ existing: crd(text({ enum: ["a"] })), generated });
    expect(await command(cwd, "--write")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("would not install"),
    });
    expect(readText(cwd, "generated")).toBe(generated);
  });

  test("in folders, CRDs pair by name and other files are left alone", async () => {
    const other = (more) => crdOf("Other", object({ spec: text(more) }));
    const patch = { ...crdOf("Thing"), spec: { conversion: { strategy: "Webhook" } } };
    const cwd = folderWith({
      "existing/all.yaml": `${EXISTING}---\n${stringify(other({ minLength: 1, maxLength: 2 }))}`,
      "base/all.yaml": `${written("        type: integer")}---\n${stringify(other({ maxLength: 2 }))}`,
      "generated/bases/things.yaml": GENERATED,
      "generated/others.json": JSON.stringify(other()),
      "generated/patches/webhook.yaml": patch,
      "generated/tool.yaml": "a: b: c",
    });
    const check = await command(cwd, "--base=base", "--check");
    expect([check.code, check.stderr.match(/^\S+(?= has lost)/gm)]).toEqual([
      1,
      ["generated/bases/things.yaml", "generated/others.json"],
    ]);
    expect(await command(cwd, "--base=base", "--write")).toMatchObject({ code: 0 });
    expect(readText(cwd, "generated/bases/things.yaml")).toBe(MERGED);
    expect(JSON.parse(readText(cwd, "generated/others.json"))).toEqual(other({ minLength: 1 }));
  });

  test.each([
    [{ "generated/b.yaml": GENERATED }, /twice: in \S+a.yaml and in \S+b.yaml/],
    [{ "generated/b.yaml": "kind: CustomResourceDefinition\na: b: c" }, /b.yaml:2:/],
    [{ "generated/a.yaml": "a: 1" }, /generated holds no CustomResourceDefinition/],
  ])("refuses a bad folder: %#", async (more, message) => {
    const cwd = folderWith({ existing: EXISTING, "generated/a.yaml": GENERATED, ...more });
    await expect(
      mergeFiles({ existing: join(cwd, "existing"), generated: join(cwd, "generated") }),
    ).rejects.toThrow(message);
  });

  test.each([
    [EXISTING.replace("things.", "others."), "the CRDs' names differ"],
    ["apiVersion: v1\nkind: ConfigMap\n", "existing holds no CustomResourceDefinition"],
    [EXISTING.replace("k8s.io/v1", "k8s.io/v1beta1"), "existing:2:13: only apiextensions.k8s.io/v1"],
    [EXISTING.replace("openAPIV3Schema", "other"), "a version needs a name and a schema"],
    [`${EXISTING}---\n${EXISTING}`, "twice"],
    ["a: b: c", "existing:1:"],
  ])("refuses bad input, and writes nothing: %#", async (existing, message) => {
    const cwd = folderWith({ ...files, existing });
    expect(await command(cwd, "--write")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(readText(cwd, "generated")).toBe(GENERATED);
  });
});
