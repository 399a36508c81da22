const RESERVED: ReadonlySet<string> = new Set(
  "as break const continue else false for function if import in let loop namespace null package return true var void while".split(
    " ",
  ),
);

/** Quotes any text as a CEL string literal, escaping what is not printable. */
export function celString(text: string): string {
  const escaped = text.replace(/["\\]/g, "\\$&").replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = /\p{Cs}/u.test(character) ? 0xfffd : (character.codePointAt(0) ?? 0);
    return code > 0xffff
      ? `\\U${code.toString(16).padStart(8, "0")}`
      : `\\u${code.toString(16).padStart(4, "0")}`;
  });
  return `"${escaped}"`;
}

export function isReserved(word: string): boolean {
  return RESERVED.has(word);
}

export function isIdentifier(word: string): boolean {
  return /^[A-Za-z_]\w*$/.test(word) && !isReserved(word);
}

/** Joins words into an identifier: `old load-balancer` gives `oldLoadBalancer`. */
export function camelCase(words: string): string {
  const parts = words.split(/[^A-Za-z0-9_]+/).filter((part) => part !== "");
  return parts.map((part, at) => (at === 0 ? part : part.charAt(0).toUpperCase() + part.slice(1))).join("");
}
