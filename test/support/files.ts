import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";
import { stringify } from "yaml";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const folders = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A temporary folder. A file's content is text, bytes, or an object to write as YAML. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "fieldgate-"));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      isRaw ? content : stringify(content, { aliasDuplicateObjects: false, compat: "yaml-1.1" }),
    );
  }
  return folder;
}

export const readText = (...parts) => readFileSync(join(...parts), "utf8");

export const exampleReview = (name) => JSON.parse(readText(ROOT, "examples/reviews", `${name}.json`));

/** The path of a module for `--validators`, which has the built package as `f`. */
export function validatorsModule(body) {
  const entry = new URL("../../dist/index.js", import.meta.url);
  const text = `import * as f from "${entry}";\nconst { z } = f;\n${body}`;
  return join(folderWith({ "validators.mjs": text }), "validators.mjs");
}
