import { flatText, type Part, partsOf, splitAt } from "./parts.js";

const COMPARISONS: readonly Part[] = ["==", "!=", "<", "<=", ">", ">=", "in"];

function unwrapped(parts: readonly Part[]): readonly Part[] {
  const [only] = parts;
  return parts.length === 1 && typeof only === "object" && only.open === "(" ? unwrapped(only.parts) : parts;
}

/** The expression on one line, in brackets only if one of `operators` stands outside all others. */
export function operand(expression: string, operators: readonly string[] = []): string {
  const parts = unwrapped(partsOf(expression));
  return operators.some((operator) => parts.includes(operator)) ? `(${flatText(parts)})` : flatText(parts);
}

function joined(conditions: readonly string[], operator: string, other: string, neutral: string): string {
  const distinct = [...new Set(conditions.map((condition) => operand(condition)))].filter(
    (one) => one !== neutral,
  );
  if (distinct.length < 2) return distinct[0] ?? neutral;
  return distinct.map((condition) => operand(condition, [other, "?"])).join(` ${operator} `);
}

export function and(...conditions: readonly string[]): string {
  return joined(conditions, "&&", "||", "true");
}

export function or(...conditions: readonly string[]): string {
  return joined(conditions, "||", "&&", "false");
}

/** Pushes the negation inward, so that a reviewer meets no double negatives. */
export function not(condition: string): string {
  const parts = unwrapped(partsOf(condition));
  const negated = (operator: string): string[] =>
    splitAt(parts, [operator]).map((piece) => not(flatText(piece.parts)));
  if (parts.includes("?")) return `!(${flatText(parts)})`;
  if (parts.includes("||")) return and(...negated("||"));
  if (parts.includes("&&")) return or(...negated("&&"));

  const [comparison, second] = parts.filter((part) => COMPARISONS.includes(part));
  if (second === undefined && (comparison === "==" || comparison === "!=")) {
    const opposite = comparison === "==" ? "!=" : "==";
    return flatText(parts.map((part) => (part === comparison ? opposite : part)));
  }
  if (comparison !== undefined) return `!(${flatText(parts)})`;
  if (flatText(parts) === "true") return "false";
  return parts[0] === "!" ? operand(flatText(parts.slice(1))) : `!${flatText(parts)}`;
}

/** Joins lists. */
export function concat(lists: readonly string[]): string {
  return lists.map((list) => operand(list, lists.length > 1 ? ["?"] : [])).join(" + ");
}

/** Flattens a list of texts into their lines. The Kubernetes versions supported have no `flatten`. */
export function linesOf(texts: string): string {
  return `${texts}.join("\\n").split("\\n").filter(line, line != "")`;
}
