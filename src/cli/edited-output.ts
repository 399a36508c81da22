import { InputError } from "../base/text/input-error.js";
import type { EditedFile } from "../k8s/editing/editable-file.js";
import { print } from "./terminal.js";

export function refuseWritingStdin(paths: readonly string[], write: boolean | undefined): void {
  if (write && paths.includes("-")) throw new InputError("--write needs a file, not standard input");
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work`, and aborts it on a signal. The signal ends the process only after `work` has cleaned up. */
async function holdingSignals(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const interruption = new AbortController();
  const hold = (name: NodeJS.Signals): void => interruption.abort(name);
  for (const name of SIGNALS) process.on(name, hold);
  try {
    await work(interruption.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, hold);
    if (interruption.signal.aborted) process.kill(process.pid, interruption.signal.reason);
  }
}

/** With `write`, rewrites the files that changed. Otherwise prints all the files as one YAML stream. */
export async function deliver(files: readonly EditedFile[], write: boolean | undefined): Promise<void> {
  if (write) {
    const { replaceFiles } = await import("../k8s/editing/write-files.js");
    const changed = files
      .filter(({ isChanged }) => isChanged)
      .map(({ file, text }) => ({ path: file.path, text }));
    await holdingSignals((signal) => replaceFiles(changed, signal));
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
