import { type Cel, isBracketed } from "./tree.js";

const WIDTH = 120;
const INDENT = "  ";

function argument(parent: Cel, at: number, indent: string): string {
  const arg = parent.args[at] as Cel;
  if (!isBracketed(parent, at)) return layOut(arg, indent);
  const text = layOut(arg, indent + INDENT);
  return text === arg.text ? `(${text})` : `(\n${indent}${INDENT}${text}\n${indent})`;
}

/** Prints the arguments from index `from` on, each on its own line. */
function lines(parent: Cel, from: number, indent: string): string {
  const inner = indent + INDENT;
  const texts = parent.args.slice(from).map((_, at) => inner + argument(parent, from + at, inner));
  return texts.length === 0 ? "" : `\n${texts.join(",\n")}\n${indent}`;
}

function operation(tree: Cel, indent: string): string {
  const { name, args } = tree;
  const texts = args.map((_, at) => argument(tree, at, name === "?" && at > 0 ? indent + INDENT : indent));
  if (name === "?") return `${texts[0]}\n${indent}? ${texts[1]}\n${indent}: ${texts[2]}`;
  if (args.length === 1) return name + texts[0];
  // A concatenated message stays on one line, where it is easier to read.
  return name === "+" && tree.text.startsWith('"') ? tree.text : texts.join(`\n${indent}${name} `);
}

/** Breaks an expression over lines, for the person who reviews it. */
export function layOut(tree: Cel, indent = ""): string {
  const { form, name, declares, text } = tree;
  if (indent.length + text.length <= WIDTH) return text;
  switch (form) {
    case "operator":
      return operation(tree, indent);
    case "call":
      return `${name}(${lines(tree, 0, indent)})`;
    case "list":
      return `[${lines(tree, 0, indent)}]`;
    case "map": {
      const inner = indent + INDENT;
      const entries = tree.args.flatMap((key, at) =>
        at % 2 === 0 ? `${inner}${key.text}: ${argument(tree, at + 1, inner)}` : [],
      );
      return `{\n${entries.join(",\n")}\n${indent}}`;
    }
    case "loop":
    case "method": {
      const head = `${argument(tree, 0, indent)}.${name}(${declares.map((one) => `${one},`).join(" ")}`;
      const flat = tree.args.slice(1).map((arg) => arg.text);
      const isShort = flat.join().length <= WIDTH / 4;
      return `${head}${isShort ? (form === "loop" ? " " : "") + flat.join(", ") : lines(tree, 1, indent)})`;
    }
    case "index":
      return `${argument(tree, 0, indent)}${name}${tree.args[1]?.text}]`;
    default:
      return text;
  }
}
