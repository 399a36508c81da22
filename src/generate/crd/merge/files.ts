import type { Readable } from "node:stream";
import { InputError } from "../../../base/text/input-error.js";
import { type Crd, CrdFiles, readCrds } from "../../../k8s/crd/files.js";
import type { Change } from "../../../k8s/diff/change.js";
import type { Edit } from "../../../k8s/editing/edit.js";
import { type EditedFile, editFile } from "../../../k8s/editing/editable-file.js";
import type { Note } from "./log.js";
import { mergeCrds } from "./merge.js";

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

/** Gives the generated files that hold CRDs, with what the existing ones add, and the report. Writes nothing. */
export async function mergeFiles(
  paths: MergePaths,
  stdin: Readable,
): Promise<{ merged: EditedFile[]; notes: Note[]; changes: Change[] }> {
  const existing = await readCrds(paths.existing, stdin);
  const base = paths.base === undefined ? undefined : await readCrds(paths.base, stdin);
  const names: string[] = [];
  const notes: Note[] = [];
  const changes: Change[] = [];

  function editsFor(generated: Crd): Edit[] {
    const { name } = generated;
    names.push(name);
    const ours = existing.get(name);
    if (ours === undefined) return [];
    if (base && !base.has(name))
      notes.push({
        outcome: "review",
        subject: name,
        text: "--base does not have it, so its merge is two-way",
        harm: "none",
      });
    const { log, changes: found } = mergeCrds(ours, generated, base?.get(name));
    notes.push(...log.notes);
    changes.push(...found);
    return log.edits;
  }

  const crdFiles = new CrdFiles(paths.generated);
  const merged: EditedFile[] = [];
  for await (const file of crdFiles.files(stdin)) {
    const before = names.length;
    const edited = await editFile(file, stdin, (document) =>
      crdFiles.crdsOf(file, document).flatMap(editsFor),
    );
    if (names.length > before) merged.push(edited);
  }

  assertShared(paths.existing, existing, crdFiles.name, names);
  if (base) assertShared(`${paths.base}`, base, crdFiles.name, names);
  for (const name of existing.keys()) {
    if (!names.includes(name))
      notes.push({ outcome: "dropped", subject: name, text: "the CRD is no longer generated", harm: "loss" });
  }
  return { merged, notes, changes };
}
