import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { folderWith, ROOT } from "./files.js";
import { run } from "./processes.js";

/** A project with these files, and what the strictest `tsc` says of it. */
export async function typeChecked(files) {
  const strictest = {
    strict: true,
    noUnusedLocals: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
  };
  const compilerOptions = { ...strictest, module: "nodenext", skipLibCheck: true, noEmit: true };
  const cwd = folderWith({
    ...files,
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/fieldgate"));
  const { code, stdout } = await run(join(ROOT, "node_modules/.bin/tsc"), [], { cwd });
  return { cwd, errors: code === 0 ? "" : stdout || `exit ${code}` };
}
