import { Lexer } from "yaml";

type Lexing = Generator<string, unknown>;

/** Private parts of yaml's lexer, and the reason why package.json pins its version. */
interface LexerInternals extends Pick<Lexer, "lex"> {
  indentNext: number;
  charAt(offset: number): string | undefined;
  parseFlowCollection(): Lexing;
  parseQuotedScalar(): Lexing;
  pushUntil(isEnd: (character: string | undefined) => boolean): Lexing;
}

class KubectlLexer extends (Lexer as unknown as new () => LexerInternals) {
  // kubectl lets the later lines of `[...]`, `{...}` and quoted strings stand at any indentation, and people write them so.
  override parseFlowCollection(): Lexing {
    this.indentNext = 0;
    return super.parseFlowCollection();
  }

  override parseQuotedScalar(): Lexing {
    this.indentNext = 0;
    return super.parseQuotedScalar();
  }

  // To kubectl, the name of an anchor ends at a colon, so that `*name: value` has an alias for its key.
  override pushUntil(isEnd: (character: string | undefined) => boolean): Lexing {
    const isName = this.charAt(0) === "&" || this.charAt(0) === "*";
    return super.pushUntil((character) => isEnd(character) || (isName && character === ":"));
  }
}

/** To kubectl, a colon or a dash before a bracket or a comma is part of a word, as in `[2001:db8::]` and `[-f, -]`. */
const PART_OF_A_WORD = /(?:-|:(?<!["'\]}][ \t\r\n]{0,80}:))(?=[,[\]{}])/g;
/** Control characters that the lexer yields as markers. They are not part of the input. */
const MARKERS: ReadonlySet<string> = new Set(["\x02", "\x18", "\x1f"]);

/** The parts of a document, divided where kubectl divides them. */
export function* lexemesOf(text: string): Generator<string> {
  const masked = text.replace(PART_OF_A_WORD, "_");
  if (masked === text) return yield* new KubectlLexer().lex(text);
  let at = 0;
  for (const lexeme of new KubectlLexer().lex(masked)) {
    const length = MARKERS.has(lexeme) ? 0 : lexeme.length;
    yield length === 0 ? lexeme : text.slice(at, at + length);
    at += length;
  }
}
