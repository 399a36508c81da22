import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, watch } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { folderWith } from "../support/files.js";
import { record, tenant } from "../support/objects.js";
import { CLI, fieldgate, run } from "../support/processes.js";

const inShell = (line, files) =>
  run("bash", ["-c", `fieldgate() { "$0" "${CLI}" "$@"; }; ${line}`, process.execPath], {
    cwd: folderWith(files),
  });

test.each([
  ["a file that takes only a part", "ulimit -f 8; fieldgate manifests policy >out"],
  ["a full disk", "fieldgate --help >/dev/full"],
])("output to %s is exit 2", async (_, line) => {
  expect(await inShell(line)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("cannot write the output"),
  });
});

test.each([
  [0, "migrate a.yaml"],
  [1, "check a.yaml"],
  [2, "check gone.yaml"],
])("with both pipes closed, exit %i stays", async (code, args) => {
  const line = `set -o pipefail; fieldgate ${args} 2>&1 | true`;
  expect((await inShell(line, { "a.yaml": tenant(["x"]) })).code).toBe(code);
});

test("an interrupted --write leaves no temporary file", async () => {
  const text = stringify(record({ rrdatas: ["a"] }));
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`${at}.yaml`, text]));
  const cwd = folderWith(files);
  const watcher = watch(cwd);
  const child = spawn(process.execPath, [CLI, "migrate", "--write", "."], { cwd, stdio: "ignore" });
  await once(watcher, "change");
  child.kill("SIGINT");
  watcher.close();
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  expect(readdirSync(cwd).sort()).toEqual(Object.keys(files).sort());
});

test("migrate passes over templates, other tools' files and what is excluded", async () => {
  const cwd = folderWith({
    "a.yaml": record({ rrdatas: ["a"] }),
    "Chart.yaml": "apiVersion: v2",
    "templates/b.yaml": "{{ if }}\napiVersion: v1\nkind: A",
    "tsconfig.json": "{ // a comment\n}",
    "latin.yaml": Buffer.from("a: é", "latin1"),
    "broken/c.yaml": "apiVersion: v1\nkind: [",
  });
  expect(await fieldgate(["migrate", ".", "--exclude=broken"], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/1 Helm template.*\n1 of 1 object migrated/),
  });
});

test("SARIF has paths from the repository's root, a place for standard input, and help for each rule", async () => {
  const root = folderWith({
    "apps/web/a.yaml": tenant(["x"]),
    "shared/b.yaml": `%YAML 1.1\n---\n${stringify(tenant(["y"]))}`,
  });
  mkdirSync(join(root, ".git"));
  const args = ["check", "-o", "sarif", "web", join(root, "shared"), "-"];
  const [sarif] = JSON.parse(
    (await fieldgate(args, { cwd: join(root, "apps"), input: stringify(tenant(["z"])) })).stdout,
  ).runs;
  const placeOf = ({ locations: [{ physicalLocation }] }) => physicalLocation;
  expect(sarif.results.map((result) => placeOf(result).artifactLocation.uri)).toEqual([
    "apps/web/a.yaml",
    "shared/b.yaml",
    "stdin",
  ]);
  expect(placeOf(sarif.invocations[0].toolExecutionNotifications[0]).region).toMatchObject({
    startLine: 1,
    startColumn: 1,
  });
  expect(
    sarif.tool.driver.rules.filter(({ help, fullDescription }) => !help.text || !fullDescription.text),
  ).toEqual([]);
});
