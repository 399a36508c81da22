// The files in 48c3358 are what that release printed for the rules.ts beside them. Never make them again.
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT, readText, validatorsModule } from "../support/files.js";
import { fieldgate } from "../support/processes.js";

const FOLDER = join(ROOT, "test/stored/48c3358");
const withRules = (rules, ...args) =>
  fieldgate([...args, "--no-built-in", `--validators=${rules}`], { cwd: FOLDER });

test("a bundle that 48c3358 built loads, and finds what it found then", async () => {
  const { code, stdout } = await withRules("bundle.mjs", "check", "-o", "json", "objects.yaml");
  expect([code, JSON.parse(stdout).violations]).toEqual([
    1,
    JSON.parse(readText(FOLDER, "check.json")).violations,
  ]);
});

test.each(["crd.yaml", "decorated.yaml"])("decorating %s gives the CRD that 48c3358 gave", async (file) => {
  expect((await withRules("rules.ts", "crd", "decorate", file)).stdout).toBe(
    readText(FOLDER, "decorated.yaml"),
  );
});

test("all that 48c3358 wrote into a CRD is taken back once its rules are gone", async () => {
  const others = validatorsModule(`export default f.defineValidator({
    group: "test.example", versions: ["v1"], kind: "Thing", resource: "things", schema: z.object({}),
    rules: ({ metadata }) => ({ advice: f.warning(f.required(metadata.labels)) }) });`);
  const { stdout } = await withRules(others, "crd", "decorate", "decorated.yaml");
  expect(parse(stdout)).toEqual(parse(readText(FOLDER, "crd.yaml")));
});
