import { mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { crdOf, object, text } from "../support/crds.js";
import { folderWith, ROOT, readText } from "../support/files.js";
import { fieldgate, run } from "../support/processes.js";

const thingCrd = (properties) => crdOf("Thing", object({ spec: object(properties) }));
const OLD = thingCrd({ size: { type: "integer", maximum: 9 }, name: text({ pattern: "^a$" }) });
const WIDER = thingCrd({ size: { type: "integer", maximum: 9 }, name: text({ pattern: "^a+$" }) });
const NEW = thingCrd({
  size: { type: "integer", maximum: 5 },
  name: text({ pattern: "^a+$" }),
  more: text(),
});
/** Users store ids, so this one must never change. */
const ID = "maximum-42e48cca";

const cwd = folderWith({ "old.yaml": OLD, "wider.yaml": WIDER, "new.yaml": NEW });
const diff = (args, options) => fieldgate(["crd", "diff", ...args], { cwd, ...options });

test.concurrent("the example in the docs prints what they show", async () => {
  const [, command, output] = /```console\n\$ fieldgate (crd diff .*)\n([^`]*(?:`[^`]+)*?)```/.exec(
    readText(ROOT, "docs/running/crd-diff.md"),
  );
  expect(await fieldgate(command.split(" "), { cwd: join(ROOT, "examples/diff") })).toEqual({
    code: 1,
    stdout: output,
    stderr: "",
  });
});

test.concurrent.each([
  [["old.yaml", "old.yaml", "--fail-on-review"], 0],
  [["old.yaml", "wider.yaml"], 0],
  [["old.yaml", "wider.yaml", "--fail-on-review"], 1],
])("%j exits with %i", async (args, code) => expect((await diff(args)).code).toBe(code));

test.concurrent("the witness in JSON is one that check accepts under the old CRD, and refuses under the new", async () => {
  const { changes, summary } = JSON.parse((await diff(["old.yaml", "new.yaml", "-o", "json"])).stdout);
  expect(summary).toEqual({ crds: 1, breaking: 1, review: 1, safe: 1, accepted: 0 });
  expect(changes[0]).toMatchObject({
    id: ID,
    severity: "breaking",
    crd: "things.test.example",
    version: "v1",
    path: "spec.size",
    change: "maximum",
    from: 9,
    to: 5,
    stored: "forgiven",
    file: "new.yaml",
    line: 24,
  });
  const check = (crd) =>
    fieldgate(["check", "--crds", crd, "-"], { cwd, input: JSON.stringify(changes[0].witness) });
  expect([(await check("old.yaml")).code, (await check("new.yaml")).code]).toEqual([0, 1]);
});

test.concurrent("an update is not offered as a witness that a create would prove", async () => {
  const input = stringify(
    thingCrd({
      size: { type: "integer", maximum: 9, "x-kubernetes-validations": [{ rule: "self >= oldSelf" }] },
      name: text(),
    }),
  );
  const [change] = JSON.parse((await diff(["old.yaml", "-", "-o", "json"], { input })).stdout).changes;
  expect([change.witness, change.witnessUpdate]).toMatchObject([
    undefined,
    { from: { spec: { size: 9 } }, to: { spec: { size: 1 } } },
  ]);
});

test.concurrent("SARIF and JUnit have what is not safe, at its line", async () => {
  const [{ results }] = JSON.parse((await diff(["old.yaml", "new.yaml", "-o", "sarif"])).stdout).runs;
  expect(
    results.map(({ ruleId, level, locations }) => [
      ruleId,
      level,
      locations[0].physicalLocation.region.startLine,
    ]),
  ).toEqual([
    ["crd-diff/breaking", "error", 24],
    ["crd-diff/review", "warning", 27],
  ]);
  expect((await diff(["old.yaml", "new.yaml", "-o", "junit"])).stdout).toContain(
    '<testsuite name="new.yaml" tests="2" failures="1" errors="0" skipped="1">',
  );
});

test.concurrent("a field's name and a pattern cannot control the terminal", async () => {
  const hostile = (more) => thingCrd({ "a\n\u001b[2J": text(more) });
  const folder = folderWith({
    old: JSON.stringify(hostile()),
    new: JSON.stringify(hostile({ pattern: "^\u001b\u202e" })),
  });
  const { stdout } = await diff(["old", "new", "--show-witnesses"], { cwd: folder });
  expect(stdout).toContain("spec.a\\n\\x1b[2J: pattern `^\\x1b\\u202e` was added");
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{C}/u);
  expect(parse(stdout.split("\n").slice(1, -2).join("\n")).spec).toEqual({ "a\n\u001b[2J": "a" });
});

describe.concurrent("--accept", () => {
  const accepting = (input, now = "new.yaml") => diff(["old.yaml", now, "--accept", "-"], { input });
  const file = `accepted:\n  - id: ${ID}\n    reason: No cluster has more than 5.\n`;

  test("an accepted change is shown with its reason, and fails nothing", async () => {
    expect(await accepting(file)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(
        /accepted: .* \(breaking: No cluster has more than 5\.\)\n.*0 breaking, 1 to review, 1 safe, 1 accepted/s,
      ),
    });
  });

  test("it does not cover another change of the same keyword, and is then reported as unused", async () => {
    const now = join(
      folderWith({ a: thingCrd({ size: { type: "integer", maximum: 4 }, name: text() }) }),
      "a",
    );
    expect(await accepting(file, now)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`<stdin>:2:5: no change has the id ${ID}`),
    });
  });

  test("it needs a reason", async () => {
    expect(await accepting(`accepted:\n  - id: ${ID}\n`)).toEqual({
      code: 2,
      stdout: "",
      stderr: "error: <stdin>:2:5: accepted[0].reason: Required value\n",
    });
  });
});

test.concurrent("a git revision can be the old side, for a file, a folder, or a folder that has moved", async () => {
  const root = folderWith({
    "config/crd/a.yaml": OLD,
    "config/crd/other.yaml": "{{ not YAML",
    "other.yaml": crdOf("Other"),
  });
  symlinkSync("../../other.yaml", join(root, "config/crd/link.yaml"));
  const git = (...args) =>
    run("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], { cwd: root });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "a"]]) await git(...args);
  writeFileSync(join(root, "config/crd/a.yaml"), stringify(NEW));
  const last = async (args, folder = "") => {
    const { stdout, stderr } = await diff(args, { cwd: join(root, folder) });
    return (stdout + stderr).trim().split("\n").at(-1);
  };

  expect(await last(["--git=HEAD", "config/crd"])).toBe("2 CRDs compared: 1 breaking, 1 to review, 1 safe");
  expect(await last(["--git=HEAD", "crd/a.yaml"], "config")).toBe(
    "1 CRD compared: 1 breaking, 1 to review, 1 safe",
  );
  mkdirSync(join(root, "moved"));
  renameSync(join(root, "config/crd/a.yaml"), join(root, "moved/b.yaml"));
  expect(await last(["--git=HEAD", "moved"])).toMatch(
    /^error: HEAD has no manifests at moved; if the CRDs have moved/,
  );
  expect(await last(["--git=HEAD", "config", "moved"])).toBe(
    "2 CRDs compared: 2 breaking, 1 to review, 1 safe",
  );
  expect(await last(["--git=--help", "moved"])).toMatch(/^error: git: .*--help/);
});

test.concurrent.each([
  [["old.yaml"], "", "give the old and the new CRDs"],
  [["old.yaml", "none.yaml"], "", "none.yaml: no such file"],
  [["old.yaml", "-"], "a: 1", "<stdin> holds no CustomResourceDefinition"],
  [
    ["old.yaml", "-"],
    stringify(thingCrd({ size: { type: "integer", maximum: "5" } })),
    '<stdin>:24:28: maximum must be a number, not the string "5"',
  ],
  [
    ["old.yaml", "-"],
    stringify(thingCrd({ name: text({ pattern: "(" }) })),
    "cannot compare things.test.example: the CRD's schema cannot be compiled",
  ],
  [["--cluster", "new.yaml"], "", "no kubeconfig"],
])("bad input is refused: %j %#", async (args, input, message) => {
  expect(await diff(args, { input })).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test.concurrent("crd merge says what its result breaks, and exits as before", async () => {
  expect(await fieldgate(["crd", "merge", "--check", "old.yaml", "new.yaml"], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(
      "breaks users: things.test.example v1 spec.size: maximum went from 9 to 5; it refuses 6",
    ),
  });
});

test.concurrent("every command that reads a CRD refuses a keyword of the wrong type, at its line", async () => {
  const thing = { apiVersion: "test.example/v1", kind: "Thing", metadata: { name: "a" } };
  const folder = folderWith({
    "bad.yaml": thingCrd({ size: { type: "integer", maximum: "5" } }),
    "good.yaml": OLD,
    "thing.yaml": thing,
  });
  for (const args of [
    ["crd", "merge", "bad.yaml", "good.yaml"],
    ["crd", "decorate", "bad.yaml"],
    ["schema", "bad.yaml"],
    ["check", "--crds=bad.yaml", "thing.yaml"],
  ])
    expect(await fieldgate(args, { cwd: folder })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("bad.yaml:24:28: maximum must be a number"),
    });
});
