import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fieldgate } from "../support/processes.js";
import { typeChecked } from "../support/typed-modules.js";
import { SAMPLE_FOLDER, setting } from "./inputs.js";

const CRDS = join(setting("UPSTREAM_DIR"), "crds");

test.each(readdirSync(CRDS))("the module of %s compiles, and no sample is mistyped to it", async (name) => {
  const { stdout } = await fieldgate(["schema", join(CRDS, name)]);
  const definitions = stdout.match(/(?<=^export const )\w+/gm).map(
    // A function that is given `spec` whole has every field's type tested.
    (kind, at) => `f.defineValidator({ ...kinds.${kind}, rules: ({ spec }) => ({
      "whole-${at}": f.rule({ description: "d", reads: { spec }, check: () => undefined }) }) })`,
  );
  const { cwd, errors } = await typeChecked({
    "kinds.ts": stdout,
    "rules.ts": `import * as f from "fieldgate";\nimport * as kinds from "./kinds.js";\nexport default [${definitions}];`,
  });
  expect(errors).toBe("");
  const checked = await fieldgate(["check", "--no-built-in", "--validators=rules.ts", SAMPLE_FOLDER], {
    cwd,
  });
  expect(checked.code, checked.stdout + checked.stderr).toBe(0);
});
