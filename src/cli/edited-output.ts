import type { EditedFile } from "../editing/editable-file.js";
import { InputError } from "../text/input-error.js";
import { print } from "./terminal.js";

export function refuseWritingStdin(paths: readonly string[], write: boolean | undefined): void {
  if (write && paths.includes("-")) throw new InputError("--write needs a file, not standard input");
}

/** Rewrites the files that changed, or prints all as one stream. */
export async function deliver(files: readonly EditedFile[], write: boolean | undefined): Promise<void> {
  if (write) {
    const { replaceFiles } = await import("../editing/write-files.js");
    await replaceFiles(
      files.filter(({ isChanged }) => isChanged).map(({ file, text }) => ({ path: file.path, text })),
    );
    return;
  }
  for (const [at, { text }] of files.entries()) {
    const previous = files[at - 1]?.text;
    print(
      previous === undefined
        ? text
        : `${previous.endsWith("\n") ? "" : "\n"}---\n${text.replace(/^\ufeff/, "")}`,
    );
  }
}
