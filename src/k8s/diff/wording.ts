// Puts a keyword's values into words that fit on a line.
import { shorten } from "../../base/text/printing.js";

const MAX_LENGTH = 120;
/** How much of the text around a difference is shown. */
const CONTEXT = 25;

/** Patterns and rules are shown as they are written, since more backslashes would make them hard to read. */
const textOf = (value: unknown): string =>
  typeof value === "string" ? value.replace(/\s*\n\s*/g, " ") : JSON.stringify(value);

const marked = (text: string, value: unknown): string =>
  typeof value === "string" ? `\`${shorten(text, MAX_LENGTH)}\`` : shorten(text, MAX_LENGTH);

export const shown = (value: unknown): string => marked(textOf(value), value);

/** `from A to B`. Of long values, it shows the part in which they differ. */
export function fromTo(from: unknown, to: unknown): string {
  const [a, b] = [textOf(from), textOf(to)];
  let [start, end] = [0, 0];
  if (Math.max(a.length, b.length) > MAX_LENGTH) {
    const shared = Math.min(a.length, b.length);
    while (start < shared && a[start] === b[start]) start++;
    while (start + end < shared && a.at(-1 - end) === b.at(-1 - end)) end++;
  }
  const [before, after] = [Math.max(0, start - CONTEXT), Math.max(0, end - CONTEXT)];
  const part = (text: string): string =>
    `${before ? "..." : ""}${text.slice(before, text.length - after)}${after ? "..." : ""}`;
  return `from ${marked(part(a), from)} to ${marked(part(b), to)}`;
}

/** `maximum 5 was added`, `maximum 5 was removed` or `maximum went from 10 to 5`. */
export function changeText(name: string, from: unknown, to: unknown): string {
  if (from === undefined) return `${name} ${shown(to)} was added`;
  return to === undefined ? `${name} ${shown(from)} was removed` : `${name} went ${fromTo(from, to)}`;
}
