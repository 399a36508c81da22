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

const ESCAPES: Readonly<Record<string, string>> = {
  __: "underscores",
  ".": "dot",
  "-": "dash",
  "/": "slash",
};

/** A field's name in a CRD's rule. It is `undefined` for one that no rule can name. */
export function escapeProperty(name: string): string | undefined {
  if (!/^[A-Za-z_.\-/][\w.\-/]*$/.test(name)) return undefined;
  return isReserved(name) ? `__${name}__` : name.replace(/__|[.\-/]/g, (match) => `__${ESCAPES[match]}__`);
}

export function unescapeProperty(name: string): string {
  return name.replace(
    /__(\w+?)__/g,
    (_, word: string) => Object.keys(ESCAPES).find((key) => ESCAPES[key] === word) ?? word,
  );
}
