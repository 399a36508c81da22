// Detects YAML that kubectl refuses, or reads differently from our parser. Each form has its own message.
import type { CST } from "yaml";
import { quote } from "../../base/text/printing.js";
import { ManifestError } from "./manifest-error.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for.
const CONTROL_CHARACTER = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]/;
const LINE_SEPARATOR = /[\u2028\u2029]/;
/** Inside quotes, kubectl keeps a line separator as it is, if no space is next to it. */
const KEPT_SEPARATOR = /(?<![\s\\])[\u2028\u2029](?!\s|---|\.\.\.)/g;
const REFUSED_ESCAPE = /\\(\/|u[dD][89a-fA-F]..|\r?\n[ \t]*\r?\n)|\\./gs;

const codeOf = (character: string): string =>
  `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;

export function refuseControlCharacters(text: string, start: number): void {
  const found = CONTROL_CHARACTER.exec(text);
  if (found === null) return;
  const hint = found[0] === "\0" ? "; the file may be UTF-16 with no byte-order mark" : "";
  throw new ManifestError(
    start + found.index,
    `the control character ${codeOf(found[0])} must be written as an escape${hint}`,
  );
}

/** Whether a text is the same in JSON and in YAML, as far as its characters go. */
export const hasPlainCharacters = (text: string): boolean =>
  !CONTROL_CHARACTER.test(text) && !LINE_SEPARATOR.test(text);

function whyNotSeparator(text: string): string | undefined {
  const [separator] = LINE_SEPARATOR.exec(text) ?? [];
  return (
    separator &&
    `kubectl takes ${codeOf(separator)} for the end of a line, which editors do not show; remove it`
  );
}

function whyNotEscape(text: string): string | undefined {
  const found = text.includes("\\") ? [...text.matchAll(REFUSED_ESCAPE)].find((one) => one[1]) : undefined;
  if (found?.[0].includes("\n")) return "parsers disagree on an empty line after a backslash; write \\n";
  return found && `kubectl cannot read the escape ${found[0]} in YAML; write the character itself`;
}

/** Why a lexeme is refused, if it is. Unquoted words and the bodies of blocks of text go to `whyNotBare` instead. */
export function whyNotLexeme(text: string): string | undefined {
  const opening = text[0];
  if (opening === "'" || opening === '"')
    return (
      whyNotSeparator(text.replace(KEPT_SEPARATOR, "")) ?? (opening === '"' ? whyNotEscape(text) : undefined)
    );
  if ((opening === "&" || opening === "*") && !/^.[\w-]+$/.test(text))
    return `kubectl allows only letters, digits, "-" and "_" in the name ${quote(text)}; quote it if it is text`;
  if (opening === "%") return "kubectl cannot read a directive such as %YAML; remove the line";
  return whyNotSeparator(text);
}

/**
 * Why an unquoted word or the body of a block of text is refused, if it is.
 * `open` are the parser's unfinished tokens, and `after` gives the text that follows.
 */
export function whyNotBare(
  text: string,
  open: readonly CST.Token[],
  after: () => string,
): string | undefined {
  const top = open.at(-1);
  if (top?.type === "block-scalar") {
    const [header] = top.props as CST.SourceToken[];
    if (/\d/.test(header?.source ?? "") && /^[\r\n]*[ \t][ \t\r\n]*$/.test(text))
      return "parsers disagree on a block of nothing but spaces; put it in quotes";
  } else if (
    open.some(({ type }) => type === "flow-collection") &&
    (/^:|\?/.test(text) || /^\s*:[,[\]{}]/.test(after()))
  ) {
    return `${quote(text)} is no plain word to kubectl inside brackets; put it in quotes`;
  }
  return whyNotSeparator(text);
}
