// JavaScript's own syntax on fields, conditions and rules.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, ROOT } from "../support/files.js";
import { fieldgate } from "../support/processes.js";
import { thing } from "../support/things.js";

const HEAD = `// 😀
import * as f from "fieldgate"; import { defineValidator, must, not, present, z } from "fieldgate";
const schema = z.object({ spec: z.object({ a: z.boolean(), b: z.boolean(), n: z.int(), s: z.string(), m: z.record(z.string(), z.string()) }) });
const rules = ({ spec }) => { const big = spec.n.above(9); const ok = must(big, "m");`;
const FIRST_LINE = 5;
const TAIL = `return { ok }; };
export default defineValidator({ group: "test.example", versions: ["v1"], kind: "Thing", resource: "things", schema, rules });`;

function project(files) {
  const folder = folderWith(files);
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/fieldgate"));
  return folder;
}

function check(lines, { file = "rules.ts", flags = [], save = (text) => text } = {}) {
  const cwd = project({
    [file]: save([HEAD, ...lines, TAIL].join("\n")),
    "a.yaml": thing({ n: 10 }, { name: "a" }),
  });
  return fieldgate(["check", `--validators=${file}`, ...flags, "a.yaml"], { cwd });
}

const CERTAIN = [
  ['must(not(spec.a || spec.b), "m");', "or(spec.a, spec.b)"],
  ['must((spec.n ?? 1).above(0), "m");', "spec.n.orElse(1)"],
  ['must((spec.s || "a").eq("a"), "m");', 'ifSet(spec.s).orElse("a")'],
  ['must(spec.a && spec.b, "m");', "and(spec.a, ...)"],
  ["const c = !spec.a;", "not(spec.a)"],
  ['const d = "a" === spec.s;', "eq()"],
  ['const e = spec.s.eq("a") ? 1 : 2;', 'onlyIf(spec.s.eq("a"))'],
  ["if (f.not(spec.a)) {}", "when(f.not(spec.a), rule)"],
  ['switch (spec.s) { case "a": }', "when(spec.s.eq(...), rule)"],
  ['const g = "k" in spec.m;', 'present(entry(spec.m, "k"))'],
  ["const h = { ...spec.m };", "eachEntry()"],
  ["Object.keys(spec.m);", "keys()"],
  ["for (const key in spec.m) {}", "keys()"],
  ["const { n = 1, ...rest } = spec;", "n.orElse(1)"],
  ['must(spec.a, "m") && ok;', "allOf()"],
];

const DOUBTFUL = [
  ["const options = { field: spec.s }; options.field ?? spec.n;", "fieldgate-ignore"],
  ["(({ field = spec.n }) => field)({ field: spec.s });", "fieldgate-ignore"],
  ["spec?.n;", "when(present(spec), rule)"],
  ["spec.m ?? {};", "spec.m.orEmpty()"],
  ["spec.m && spec.s;", "isSet(spec.m)"],
  ["spec.s !== undefined;", "present(spec.s)"],
];

const reported = (file, cases) =>
  cases.map(([, spelling], at) => [`${file}:${FIRST_LINE + at}`, expect.stringContaining(spelling)]);

describe.each([
  ["rules.ts", (text) => text],
  ["rules.mjs", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
])("in %s", (file, save) => {
  test("what is surely wrong stops the load, with its line and the right spelling", async () => {
    const { code, stderr } = await check(
      CERTAIN.map(([line]) => line),
      { file, save },
    );
    const found = [...stderr.matchAll(/(rules\.\w+:\d+): (.*?)(?=; rules\.|\n)/g)].map((match) =>
      match.slice(1),
    );
    expect([code, found]).toEqual([2, reported(file, CERTAIN)]);
  });

  test("what may be right is a warning, which CI can fail on", async () => {
    const flags = ["-o", "json", "--fail-on-warnings"];
    const { code, stdout } = await check(
      DOUBTFUL.map(([line]) => line),
      { file, save, flags },
    );
    const found = JSON.parse(stdout).cautions.map(({ subject, message }) => [subject, message]);
    expect([code, found]).toEqual([1, reported(file, DOUBTFUL)]);
  });
});

test("plain JavaScript beside the rules draws no word, and runs as it was written", async () => {
  const lines = [
    "const pick = ({ field = spec.s }: any = {}) => field; pick({ field: spec.n }); pick();",
    "const given = (field?: unknown) => field ?? spec.s; given(spec.n); given();",
    "const copy = { ...ok, description: String(1 + 1) }; if (ok) {}",
    "// fieldgate-ignore",
    "const options = { field: spec.s }; options.field ?? spec.n;",
    "const none: any = undefined; const { a = 1 || 2, b: { c = a } = {} } = { ...none?.a.b?.c };",
    'if((c)!==1||!(typeof spec==="object"))throw new Error("changed");',
    'console.error("once");',
  ];
  expect(await check(lines, { flags: ["--fail-on-warnings"] })).toMatchObject({ code: 0, stderr: "once\n" });
});

test("a habit that breaks the load gets its line too", async () => {
  const { code, stderr } = await check(["if (spec.n < 3) throw 1;"]);
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/has no value at load.*rules\.ts:5: .*below\(\)/),
  ]);
});

test("a habit in an imported file names that file", async () => {
  const cwd = project({
    "either.cjs": "exports.either = (spec) =>\n  spec.a || spec.b;",
    "rules.mjs": [`import { either } from "./either.cjs";`, HEAD, "either(spec);", TAIL].join("\n"),
  });
  expect((await fieldgate(["rules", "--validators=rules.mjs"], { cwd })).stderr).toContain(
    "either.cjs:2: ||",
  );
});

test("a validator's own warnings count as well", async () => {
  const { code, stdout } = await check(["present(spec.s);"], { flags: ["-o", "json", "--fail-on-warnings"] });
  expect([code, JSON.parse(stdout).cautions]).toMatchObject([
    1,
    [{ subject: "rules.ts", message: expect.stringContaining("no rule uses") }],
  ]);
});
