import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, readText } from "../support/files.js";
import { fieldgate } from "../support/processes.js";

const HEAD = "apiVersion: dns.cnrm.cloud.google.com/v1beta1\nkind: DNSRecordSet\n";
const OTHER =
  "# another\napiVersion:   v1\nkind: 'ConfigMap'\ndata: {rrdatas: [a],   n: 12345678901234567890}\n";
const migrate = (input) => fieldgate(["migrate", "-"], { input });

test.each([
  [
    "comments, quoting and order",
    "spec:\n  rrdatas: # why\n  # first\n  - \"a\"   # one\n\n  - 'b'\n  - c\n  ttl: 0x10\n",
    "spec:\n  rrdatasRefs: # why\n  # first\n  - external: \"a\"   # one\n\n  - external: 'b'\n  - external: c\n  ttl: 0x10\n",
  ],
  [
    "a flow list",
    "spec: {rrdatas: [a, 'b'], ttl: 1}",
    "spec: {rrdatasRefs: [{external: a}, {external: 'b'}], ttl: 1}",
  ],
  [
    "text over several lines",
    "spec:\n  rrdatas:\n    - >-\n      a\n      b\n    - c\n      d\n",
    "spec:\n  rrdatasRefs:\n    - external: >-\n        a\n        b\n    - external: c\n        d\n",
  ],
  [
    "anchored values",
    "spec:\n  rrdatas:\n  - &ip a\n  - *ip\n",
    "spec:\n  rrdatasRefs:\n  - external: &ip a\n  - external: *ip\n",
  ],
  [
    "an empty list of references",
    "spec:\n  rrdatasRefs: []\n  rrdatas: [a]\n",
    "spec:\n  rrdatasRefs: [{external: a}]\n",
  ],
  ["an empty legacy list", "spec:\n  rrdatas:\n  ttl: 1\n", "spec:\n  ttl: 1\n"],
])("%s", async (_, before, after) => {
  for (const lineEnd of ["\n", "\r\n"]) {
    const file = (spec) => `\ufeff${OTHER}---\n${HEAD}${spec}`.replaceAll("\n", lineEnd);
    expect(await migrate(file(before))).toEqual({
      code: 0,
      stdout: file(after).slice(1),
      stderr: "1 of 2 objects migrated\n",
    });
  }
});

test("JSON stays JSON, also in a List", async () => {
  const list = (spec) =>
    `{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "dns.cnrm.cloud.google.com/v1beta1", "kind": "DNSRecordSet", "spec": {${spec}}}]}`;
  expect((await migrate(list('"rrdatas": ["a"]'))).stdout).toBe(list('"rrdatasRefs": [{"external": "a"}]'));
});

test("escapes that only JSON has are no obstacle in a JSON file", async () => {
  const json = '{"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "\\/ \\ud83d\\ude00 \u2028 "}}';
  expect(await migrate(json)).toMatchObject({ code: 0, stdout: json });
});

const LEGACY = `${HEAD}spec:\n  rrdatas: [a]\n`;

test("--write keeps modes, links and byte-order marks, and a second run touches nothing", async () => {
  const cwd = folderWith({ "real/a.yaml": `\ufeff${LEGACY}`, "in/values.yaml": "a: 1\n" });
  const file = join(cwd, "real/a.yaml");
  chmodSync(file, 0o640);
  symlinkSync("../real/a.yaml", join(cwd, "in/a.yaml"));
  expect(await fieldgate(["migrate", "in", "--write"], { cwd })).toMatchObject({ code: 0, stdout: "" });
  const written = statSync(file);
  expect(readText(file)).toBe(`\ufeff${HEAD}spec:\n  rrdatasRefs: [{external: a}]\n`);
  expect([
    written.mode & 0o777,
    lstatSync(join(cwd, "in/a.yaml")).isSymbolicLink(),
    readdirSync(join(cwd, "real")),
  ]).toEqual([0o640, true, ["a.yaml"]]);

  await fieldgate(["migrate", "in", "--write"], { cwd });
  expect(statSync(file).ino).toBe(written.ino);
});

test.each([
  [`${HEAD}spec:\n  rrdatas: [a]\n  rrdatasRefs: [{name: b}]\n`, "b.yaml:4:12: spec.rrdatas: Forbidden"],
  [`${HEAD}spec:\n  rrdatas: [a, ""]\n`, "b.yaml:4:16: spec.rrdatas[1]"],
  [`${HEAD}spec:\n  rrdatas: &all [a]\nstatus: *all\n`, "would reach through an anchor"],
  ["a: [", "b.yaml:1:"],
  ["just text", "b.yaml holds no Kubernetes object"],
  [Buffer.from(`# é\n${LEGACY}`, "latin1"), "b.yaml: not UTF-8"],
])("with a fault in one file, no file is written: %#", async (content, message) => {
  const cwd = folderWith({ "a.yaml": LEGACY, "b.yaml": content });
  expect(await fieldgate(["migrate", "a.yaml", "b.yaml", "--write"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readText(cwd, "a.yaml")).toBe(LEGACY);
});
