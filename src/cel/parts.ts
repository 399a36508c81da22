const TOKEN =
  /\/\/.*|[rR](?:"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"]*"|'[^']*')|"""(?:\\.|[\s\S])*?"""|'''(?:\\.|[\s\S])*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|&&|\|\||[=!<>]=|[.[]\?|\s+|\w+|[\s\S]/g;

/** A token, or a bracket with all that it holds. */
export type Part = string | { readonly open: string; readonly parts: readonly Part[]; close: string };

const OPENING: readonly string[] = ["(", "[", "[?", "{"];

/** Comments go, and a run of white space becomes one space, or none beside the inside of a bracket. */
function tokensOf(expression: string): string[] {
  const tokens = (expression.match(TOKEN) ?? []).map((token) => (/^(\s|\/\/)/.test(token) ? " " : token));
  return tokens
    .filter((token, at) => token !== " " || tokens[at - 1] !== " ")
    .filter(
      (token, at, all) =>
        token !== " " || !(OPENING.includes(all[at - 1] ?? "(") || ")]}".includes(all[at + 1] ?? ")")),
    );
}

/** Splits an expression by its brackets. */
export function partsOf(expression: string): Part[] {
  const top: Part[] = [];
  const open: { parts: Part[]; close: string }[] = [];
  for (const token of tokensOf(expression)) {
    const parts = open.at(-1)?.parts ?? top;
    const closed = ")]}".includes(token) ? open.pop() : undefined;
    if (closed !== undefined) {
      closed.close = token;
    } else if (OPENING.includes(token)) {
      const group = { open: token, parts: [], close: "" };
      parts.push(group);
      open.push(group);
    } else {
      parts.push(token);
    }
  }
  return top;
}

export function flatText(parts: readonly Part[]): string {
  return parts
    .map((part) => (typeof part === "string" ? part : part.open + flatText(part.parts) + part.close))
    .join("");
}

/** The runs of parts between separators that stand outside all brackets. */
export function splitAt(
  parts: readonly Part[],
  separators: readonly string[],
): { before: string; parts: Part[] }[] {
  const pieces = [{ before: "", parts: [] as Part[] }];
  for (const part of parts) {
    const piece = pieces.at(-1) as { parts: Part[] };
    if (typeof part === "string" && separators.includes(part)) {
      if (piece.parts.at(-1) === " ") piece.parts.pop();
      pieces.push({ before: part, parts: [] });
    } else if (part !== " " || piece.parts.length > 0) {
      piece.parts.push(part);
    }
  }
  return pieces;
}
