import { Lexer } from "yaml";

type Lexing = Generator<string, unknown>;

/** Private parts of yaml's lexer, and the reason why package.json pins its version. */
interface LexerInternals extends Pick<Lexer, "lex"> {
  indentNext: number;
  parseFlowCollection(): Lexing;
  parseQuotedScalar(): Lexing;
}

/**
 * kubectl lets the later lines of `[...]`, `{...}` and quoted strings stand at any indentation, and people
 * write them so. YAML 1.2 does not.
 */
export class KubectlLexer extends (Lexer as unknown as new () => LexerInternals) {
  override parseFlowCollection(): Lexing {
    this.indentNext = 0;
    return super.parseFlowCollection();
  }

  override parseQuotedScalar(): Lexing {
    this.indentNext = 0;
    return super.parseQuotedScalar();
  }
}
