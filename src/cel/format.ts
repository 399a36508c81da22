import { flatText, type Part, partsOf, splitAt } from "./parts.js";

const WIDTH = 120;
const INDENT = "  ";

/** Where a long line is broken, loosest binding first. */
const BREAKS: readonly (readonly string[])[] = [["?", ":"], ["||"], ["&&"], ["+"], ["==", "!="]];

function layOutGroup({ open, parts, close }: Exclude<Part, string>, indent: string): string {
  const members = splitAt(parts, [","]).map((piece) => piece.parts);
  // The variables of a comprehension stay on its first line.
  const bound =
    open === "(" ? members.findIndex((member, at) => member.length > 1 || at === members.length - 1) : 0;
  const head = members.slice(0, bound).map((member) => `${flatText(member)},`);
  const lines = members.slice(bound).map((member) => indent + INDENT + layOut(member, indent + INDENT));
  return `${open}${head.join(" ")}\n${lines.join(",\n")}\n${indent}${close}`;
}

function layOut(parts: readonly Part[], indent: string): string {
  const flat = flatText(parts);
  if (indent.length + flat.length <= WIDTH) return flat;

  const separators = BREAKS.find(([first = ""]) => parts.includes(first));
  // A message reads best in one piece.
  if (separators?.includes("+") && /^"/.test(flat)) return flat;
  if (separators !== undefined) {
    // The second half of a comparison is indented, so that each condition stands out.
    const next = separators.includes("==") ? indent + INDENT : indent;
    return splitAt(parts, separators)
      .map(({ before, parts: piece }) =>
        before ? `${next}${before} ${layOut(piece, next)}` : layOut(piece, indent),
      )
      .join("\n");
  }
  const longest = Math.max(...parts.map((part) => (typeof part === "string" ? 0 : flatText([part]).length)));
  return parts
    .map((part) => {
      const text = flatText([part]);
      const isLong = text.length === longest || text.length > WIDTH / 2;
      return typeof part !== "string" && isLong && part.parts.length > 1 ? layOutGroup(part, indent) : text;
    })
    .join("");
}

/** Lays an expression out over lines, for the person who reviews it. */
export function formatCel(expression: string): string {
  return layOut(partsOf(expression), "");
}
