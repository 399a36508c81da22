import { printable } from "../text/printing.js";

export function print(text: string): void {
  process.stdout.write(text);
}

/** One line on standard error. It may hold users' text, which must not steer the terminal. */
export function tell(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}
