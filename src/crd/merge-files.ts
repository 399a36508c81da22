import type { Readable } from "node:stream";
import { type EditedFile, editFile } from "../editing/editable-file.js";
import { namedFile } from "../manifests/files.js";
import { InputError } from "../text/input-error.js";
import { assertHoldsCrds, readCrds } from "./crd-files.js";
import { type Crd, crdsIn } from "./definitions.js";
import { mergeCrds } from "./merge.js";
import type { Note } from "./merge-log.js";

export interface MergePaths {
  readonly existing: string;
  readonly generated: string;
  readonly base: string | undefined;
}

function assertShared(
  path: string,
  crds: ReadonlyMap<string, Crd>,
  generated: string,
  names: readonly string[],
): void {
  if (names.some((name) => crds.has(name))) return;
  throw new InputError(
    `the CRDs' names differ: ${path} has ${[...crds.keys()].join(", ")}, and ${generated} has ${names.join(", ")}`,
  );
}

/** Gives the generated file with what the existing one adds, and the report. Writes nothing. */
export async function mergeFiles(
  paths: MergePaths,
  stdin: Readable,
): Promise<{ merged: EditedFile; notes: Note[] }> {
  const existing = await readCrds(paths.existing, stdin);
  const base = paths.base === undefined ? undefined : await readCrds(paths.base, stdin);
  const names: string[] = [];
  const notes: Note[] = [];

  const file = namedFile(paths.generated);
  const merged = await editFile(file, stdin, (document) =>
    crdsIn(document).flatMap((generated) => {
      names.push(generated.name);
      const ours = existing.get(generated.name);
      if (ours === undefined) return [];
      if (base && !base.has(generated.name)) {
        notes.push({
          outcome: "review",
          place: generated.name,
          text: "--base does not have it, so its merge is two-way",
        });
      }
      const log = mergeCrds(ours, generated, base?.get(generated.name));
      notes.push(...log.notes);
      return log.edits;
    }),
  );

  assertHoldsCrds(file, names);
  assertShared(paths.existing, existing, file.name, names);
  if (base) assertShared(`${paths.base}`, base, file.name, names);
  for (const name of existing.keys()) {
    if (!names.includes(name))
      notes.push({ outcome: "dropped", place: name, text: "the CRD is no longer generated" });
  }
  return { merged, notes };
}
