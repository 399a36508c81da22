import { fstatSync, writeFileSync } from "node:fs";
import { messageOf, printable } from "../base/text/printing.js";

let fault: unknown;

/**
 * EPIPE is ignored: `fieldgate check | head` closes the pipe early, and the exit code must still tell whether
 * there were violations.
 */
function noteFault(error: unknown): void {
  if ((error as NodeJS.ErrnoException).code !== "EPIPE") fault ??= error;
}

interface Output {
  write(text: string): void;
  /** Resolves once all that was written has left the process, or cannot. */
  drained(): Promise<unknown>;
}

function outputTo(stream: NodeJS.WriteStream, descriptor: number): Output {
  const isFile = fstatSync(descriptor).isFile();
  stream.on("error", noteFault);
  return {
    write(text) {
      try {
        // A file is written directly, because Node's stream reports no error when the disk takes only part of a write.
        if (isFile) writeFileSync(descriptor, text);
        else stream.write(text);
      } catch (error) {
        noteFault(error);
      }
    },
    drained: () =>
      new Promise((resolve) =>
        stream.writableLength > 0 ? stream.write("", resolve) : setImmediate(resolve),
      ),
  };
}

const [output, errors] = [outputTo(process.stdout, 1), outputTo(process.stderr, 2)];

export const print: (text: string) => void = output.write;
export const printError: (text: string) => void = errors.write;

/** Prints one line on standard error. It is escaped, because it may hold users' text that could control the terminal. */
export function tell(line: string): void {
  printError(`${printable(line)}\n`);
}

/** Only warns, because a promise that a rule never awaited must not end a command or change its exit code. */
export function tellOfRejection(thrown: unknown): void {
  tell(`warning: a promise that nothing waited for was rejected: ${messageOf(thrown)}`);
}

/** Waits until all output is written. If some was lost, it prints why and returns false. */
export async function finishOutput(): Promise<boolean> {
  await output.drained();
  if (fault !== undefined) tell(`error: cannot write the output: ${messageOf(fault)}`);
  await errors.drained();
  return fault === undefined;
}
