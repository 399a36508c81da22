// Compiled code goes into a file, since Node applies no source map to a `data:` URL.
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

let folder: string | undefined;

function ownFolder(): string {
  const made = mkdtempSync(join(tmpdir(), "fieldgate-"));
  process.on("exit", () => rmSync(made, { recursive: true, force: true }));
  return made;
}

/** Writes code to a file that lasts as long as the process, and returns its URL. The same code has the same URL. */
export function scratchModule(code: string): string {
  folder ??= ownFolder();
  const file = join(folder, `${createHash("sha256").update(code).digest("hex").slice(0, 16)}.mjs`);
  if (!existsSync(file)) writeFileSync(file, code);
  return pathToFileURL(file).href;
}
