import { Composer, type CST, type Node, Parser, type YAMLError, type YAMLSeq } from "yaml";
import { printable, shorten } from "../../base/text/printing.js";
import { lexemesOf } from "./lexer.js";
import { ManifestError } from "./manifest-error.js";
import { refuseControlCharacters, whyNotBare, whyNotLexeme } from "./refused-forms.js";
import type { Span } from "./spans.js";

const MAX_DEPTH = 500;
const BATCH = 64;

export interface ParseOptions {
  /** Receives a List's `items` in batches while it is parsed. The last items are left in the document. */
  onListItems?(nodes: readonly unknown[]): void;
  /** Whether kubectl would use its JSON parser, which accepts every character and escape. */
  readonly isJson?: boolean;
}

/** kubectl accepts `"text"#comment`. */
const isFatal = ({ message }: YAMLError): boolean => !message.startsWith("Comments must be separated");

/** Names what text pasted from a web page often brings along, since the parser's own message does not. */
function hintAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset + 200).split("\n", 1)[0] ?? "";
  if (line.startsWith("```")) return "; the line is a Markdown fence";
  return line.includes("\u00a0") ? "; the line has a no-break space" : "";
}

function compose(tokens: Iterable<CST.Token>, text: string): Node | null {
  // Failsafe leaves every scalar as text, for `resolvePlain` to read as kubectl would.
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false, resolveKnownTags: false });
  const documents = [...composer.compose(tokens, true)];
  const error = documents.flatMap(({ errors }) => errors).find(isFatal);
  if (error !== undefined) {
    const [offset] = error.pos;
    throw new ManifestError(offset, printable(shorten(error.message, 200)) + hintAt(text, offset));
  }
  const [first, second] = documents.filter(({ contents }) => contents?.range?.[0] !== contents?.range?.[1]);
  if (second !== undefined) throw new ManifestError(second.range[0], "a second document must start with ---");
  return first?.contents ?? null;
}

function openItems([, root, list]: readonly CST.Token[]): CST.BlockSequence | CST.FlowCollection | undefined {
  if (list?.type !== "block-seq" && !(list?.type === "flow-collection" && list.start.source === "["))
    return undefined;
  if (list.items.length <= BATCH || (root?.type !== "block-map" && root?.type !== "flow-collection"))
    return undefined;
  const key = root.items.at(-1)?.key;
  return key && "source" in key && ["items", '"items"'].includes(key.source) ? list : undefined;
}

/** The parser holds an item of a flow list as a key, until the list's end shows that no value follows. */
function asValue(item: CST.CollectionItem): CST.CollectionItem {
  const isBare = item.key && !item.value && !item.sep?.some(({ type }) => type === "map-value-ind");
  return isBare ? { start: item.start, value: item.key as CST.Token } : item;
}

/**
 * Takes the finished items out of a List's syntax tree.
 * A tree is a hundred times the size of its text, so a long one is never held whole.
 */
function detachItems(list: CST.BlockSequence | CST.FlowCollection, text: string): readonly unknown[] {
  const items = list.items.splice(0, list.items.length - 2);
  let value = { ...list, items } as CST.Token;
  if (list.type === "flow-collection") {
    const first = list.items[0] as CST.CollectionItem;
    first.start = first.start.filter(({ type }) => type !== "comma");
    const end: CST.SourceToken[] = [{ type: "flow-seq-end", source: "]", offset: list.offset, indent: 0 }];
    value = { ...list, items: items.map(asValue), end };
  }
  return (compose([{ type: "document", offset: list.offset, start: [], value }], text) as YAMLSeq).items;
}

/**
 * Refuses a lexeme that kubectl would not accept, and adjusts the parser for it.
 * `isBare` is true for an unquoted word and for the body of a block of text.
 */
function prepareFor(lexeme: string, isBare: boolean, parser: Parser, text: string): void {
  const next = parser.offset + lexeme.length;
  const why = isBare
    ? whyNotBare(lexeme, parser.stack, () => text.slice(next, next + 100))
    : whyNotLexeme(lexeme);
  if (why !== undefined) throw new ManifestError(parser.offset, why);
  if (isBare || (lexeme[0] !== "|" && lexeme[0] !== ">")) return;
  // kubectl lets the `|` of a block of text stand right below its key, so raise the parser's private `indent`
  // to allow that.
  const [internals, top] = [parser as unknown as { indent: number }, parser.stack.at(-1)];
  if ((top?.type === "block-map" || top?.type === "block-seq") && top.indent === internals.indent)
    internals.indent++;
}

const SCALAR_MARKER = "\x1f";

/** Parses one document. Offsets count from the start of `text`. */
export function parseSpan(
  text: string,
  { start, end }: Span,
  { onListItems, isJson }: ParseOptions,
): Node | null {
  const parser = new Parser();
  parser.offset = start;
  const tokens: CST.Token[] = [];
  let [hasAnchors, isBare] = [false, false];
  // A lone CR ends a line for kubectl, and so does the end of the file.
  const own = text.slice(start, end).replace(/\r(?!\n)/g, "\n");
  if (!isJson) refuseControlCharacters(own, start);
  for (const lexeme of lexemesOf(own.endsWith(" ") ? `${own}\n` : own)) {
    if (!isJson) prepareFor(lexeme, isBare, parser, text);
    isBare = lexeme === SCALAR_MARKER;
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > MAX_DEPTH)
      throw new ManifestError(parser.offset, `nested more than ${MAX_DEPTH} deep`);
    // Items are not detached once there is an anchor, because an alias must be read after its anchor.
    hasAnchors ||= lexeme.startsWith("&");
    const list = onListItems && !hasAnchors && openItems(parser.stack);
    if (list) onListItems(detachItems(list, text));
  }
  return compose([...tokens, ...parser.end()], text);
}
