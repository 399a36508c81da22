import { expect, test } from "vitest";
import { ROOT } from "../../support/files.js";
import { run } from "../../support/processes.js";

test("a misspelt or mistyped field is a compile error", async () => {
  const result = await run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "test/rules/types"], {
    cwd: ROOT,
  });
  expect(result).toEqual({ code: 0, stdout: "", stderr: "" });
});
