import type { Cel } from "../../base/cel/tree.js";
import { memoized } from "../../base/memoized.js";
import { constantOf } from "./library.js";

type Literal = string | number | boolean;

function parsedLiteral({ form, name, args }: Cel): Literal | undefined {
  if (form === "operator" && name === "-" && args.length === 1) {
    const operand = literalOf(args[0] as Cel);
    return typeof operand === "number" ? -operand : undefined;
  }
  if (form !== "literal") return undefined;
  // Most strings have no escapes, and the library is slow to load.
  if (/^(["'])[^"'\\]*\1$/.test(name)) return name.slice(1, -1);
  if (name === "true" || name === "false") return name === "true";
  if (/^[\d.]/.test(name)) return Number(name.replace(/u$/i, ""));
  try {
    const value = constantOf(name);
    return typeof value === "string" ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The value of a literal string, number or boolean. It is `undefined` for any other expression. */
export const literalOf: (tree: Cel) => Literal | undefined = memoized(parsedLiteral);
