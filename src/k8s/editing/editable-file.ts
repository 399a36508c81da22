import type { Readable } from "node:stream";
import { InputError } from "../../base/text/input-error.js";
import { type ManifestFile, readExactSourceFile, readSourceFile } from "../manifests/files.js";
import { ManifestError } from "../manifests/manifest-error.js";
import { type EditableDocument, readEditableDocument } from "../manifests/read-document.js";
import type { SourceFile } from "../manifests/source-file.js";
import { documentSpans } from "../manifests/spans.js";
import type { Edit } from "./edit.js";
import { rewrite } from "./rewrite.js";

export interface EditedFile {
  readonly file: ManifestFile;
  readonly text: string;
  readonly isChanged: boolean;
}

/** Turns any fault of a file into an `InputError` that names the file and, if it can, the line. */
async function namingFileInErrors<T>(
  file: ManifestFile,
  reading: Promise<SourceFile>,
  work: (sourceFile: SourceFile) => T,
): Promise<T> {
  const sourceFile = await reading.catch((error: Error) => {
    throw new InputError(`${file.name}: ${error.message}`);
  });
  try {
    return work(sourceFile);
  } catch (error) {
    throw error instanceof ManifestError
      ? new InputError(`${sourceFile.describe(error.offset)}: ${error.message}`)
      : error;
  }
}

/** Picks things from each document of a file that is only read. */
export function collectFrom<T>(
  file: ManifestFile,
  stdin: Readable,
  pick: (document: EditableDocument, sourceFile: SourceFile) => T[],
): Promise<T[]> {
  return namingFileInErrors(file, readSourceFile(file, stdin), (sourceFile) =>
    [...documentSpans(sourceFile.text)].flatMap((span) =>
      pick(readEditableDocument(sourceFile.text, span), sourceFile),
    ),
  );
}

/** Gives the file's new text, and writes nothing. */
export function editFile(
  file: ManifestFile,
  stdin: Readable,
  plan: (document: EditableDocument) => readonly Edit[],
): Promise<EditedFile> {
  return namingFileInErrors(file, readExactSourceFile(file, stdin), (sourceFile) => {
    const text = rewrite(sourceFile.text, plan);
    return { file, text, isChanged: text !== sourceFile.text };
  });
}
