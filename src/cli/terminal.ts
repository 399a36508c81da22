import { messageOf, printable } from "../text/printing.js";

export function print(text: string): void {
  process.stdout.write(text);
}

/** One line on standard error. It may hold users' text, which must not steer the terminal. */
export function tell(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

/** A promise that a rule leaves behind must not end a command, or change its verdict. */
export function tellOfRejection(thrown: unknown): void {
  tell(`warning: a promise that nothing waited for was rejected: ${messageOf(thrown)}`);
}

/** Resolves once all that was written has left the process, or cannot. */
export function drained(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) =>
    stream.writableLength > 0 ? stream.write("", resolve) : setImmediate(resolve),
  );
}
