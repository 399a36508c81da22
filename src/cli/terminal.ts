import { fstatSync, writeFileSync } from "node:fs";
import { messageOf, printable } from "../base/text/printing.js";

let fault: unknown;

/** `fieldgate check | head` closes the pipe early. The run goes on, so that its exit code is the verdict. */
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
        // Node's stream for a file says nothing when the disk takes only a part of a write.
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

/** One line on standard error. It may hold users' text, which must not steer the terminal. */
export function tell(line: string): void {
  printError(`${printable(line)}\n`);
}

/** A promise that a rule leaves behind must not end a command, or change its verdict. */
export function tellOfRejection(thrown: unknown): void {
  tell(`warning: a promise that nothing waited for was rejected: ${messageOf(thrown)}`);
}

/** Gives false if some of the output was lost, and says why. */
export async function finishOutput(): Promise<boolean> {
  await output.drained();
  if (fault !== undefined) tell(`error: cannot write the output: ${messageOf(fault)}`);
  await errors.drained();
  return fault === undefined;
}
