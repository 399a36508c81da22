// Reads the YAML that nearly all manifests are written in, several times as fast as the full parser: block mappings and lists,
// any sort of text, and brackets on one line. At anything else it gives up, so it never has to refuse or explain.

import { CST } from "yaml";
import type { JsonObject, JsonPath } from "../../base/json/values.js";
import { memoizedByText } from "../../base/memoized.js";
import type { Document } from "./document.js";
import { whyNotLexeme } from "./refused-forms.js";
import { NOT_IN_JSON, resolvePlain } from "./scalars.js";
import type { Span } from "./spans.js";

const MAX_DEPTH = 100;
const MAX_REMEMBERED_KEY = 64;
const GIVE_UP: unique symbol = Symbol("give up");

const UNUSUAL_CHARACTER = /[^\n -~\u00a0-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const KEY = /(?:\w[\w./-]{0,200}|"[^"\\\n]{0,200}"|'[^'\n]{0,200}'):(?: +|(?=\n))/y;
const LINE_END = / *(?:(?<= )#.*)?\n/y;
/** Up to the end of the line, a comment, or a colon that would start a value. */
const WORDS = /(?:[^\n :]|:(?![ \n])| +(?![ #\n]|:[ \n])){1,5000}/y;
const WORD_START = /[^-?:,[\]{}#&*!|>'"%@`]|-[^ \n]/y;
const WORD_IN_BRACKETS = /-{0,2}[\w./](?:[\w./@=+-]|[: ](?=[\w./])){0,1000}/y;
const QUOTED = /"[^"\\]*(?:\\.[^"\\]*){0,1000}"|'[^']*(?:''[^']*){0,1000}'/sy;
const BLOCK_HEADER = /[|>]-?(?=\n)/y;
const SPACES = / */y;

function giveUp(): never {
  throw GIVE_UP;
}

function plainValue(text: string): unknown {
  if (text.includes(".") && NOT_IN_JSON.test(text)) giveUp();
  const value = resolvePlain(text);
  return typeof value === "bigint" ? Number(value) : value;
}

/** The same few keys come again and again. */
const nameOfKey = memoizedByText(MAX_REMEMBERED_KEY, (written) => {
  const key = written.slice(0, written.lastIndexOf(":"));
  if (key[0] === '"' || key[0] === "'") return key.slice(1, -1);
  return resolvePlain(key) === key ? key : giveUp();
});

/** The library undoes escapes, and folds lines. */
function resolved(token: object): string {
  return CST.resolveAsScalar({ offset: 0, indent: 0, ...token } as CST.FlowScalar, true, giveUp).value;
}

class PlainReader {
  /** If it is asked for: for each container, where its members start. */
  readonly offsets: Map<unknown, Map<string | number, number>> | undefined;
  readonly #text: string;
  #at = 0;
  /** The column of `#at`, once it is at the start of a line's content. It is -1 at the end. */
  #column = 0;
  #depth = 0;

  constructor(text: string, notesOffsets: boolean) {
    this.#text = text;
    this.offsets = notesOffsets ? new Map() : undefined;
  }

  document(): JsonObject {
    this.#toContent();
    const value = this.#mapping();
    return this.#column < 0 ? value : giveUp();
  }

  /** Moves past a match, if there is one here. */
  #passes(pattern: RegExp): boolean {
    if (!this.#sees(pattern)) return false;
    this.#at = pattern.lastIndex;
    return true;
  }

  #take(pattern: RegExp): string | undefined {
    const start = this.#at;
    return this.#passes(pattern) ? this.#text.slice(start, this.#at) : undefined;
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#text);
  }

  #indentAt(lineStart: number): number {
    let at = lineStart;
    while (this.#text[at] === " ") at++;
    return at - lineStart;
  }

  /** From the start of a line, passes over empty lines and comments. */
  #toContent(): void {
    for (const text = this.#text; this.#at < text.length; this.#at = text.indexOf("\n", this.#at) + 1) {
      this.#column = this.#indentAt(this.#at);
      this.#at += this.#column;
      if (text[this.#at] !== "\n" && text[this.#at] !== "#") return;
    }
    this.#column = -1;
  }

  #endLine(): boolean {
    if (this.#text[this.#at] === "\n") this.#at++;
    else if (!this.#passes(LINE_END)) return false;
    this.#toContent();
    return true;
  }

  get #isAtDash(): boolean {
    return this.#text[this.#at] === "-" && this.#text[this.#at + 1] === " ";
  }

  #note(container: object, key: string | number, offset = this.#at): void {
    this.offsets?.set(container, (this.offsets.get(container) ?? new Map()).set(key, offset));
  }

  #key(object: JsonObject): string {
    const name = nameOfKey(this.#take(KEY) ?? giveUp());
    // A repeated key is left to the full parser, and so is one that every object has, such as `__proto__`.
    return object[name] === undefined ? name : giveUp();
  }

  #mapping(): JsonObject {
    const [object, column] = [{} as JsonObject, this.#column];
    do {
      const name = this.#key(object);
      const start = this.#at;
      const isBelow = this.#endLine();
      const isEmpty = isBelow && (this.#column < column || (this.#column === column && !this.#isAtDash));
      this.#note(object, name, isEmpty ? start : this.#at);
      object[name] = isEmpty ? null : isBelow ? this.#node(column) : this.#leaf(column);
    } while (this.#column === column);
    return this.#column < column ? object : giveUp();
  }

  #list(): unknown[] {
    const [list, column] = [[] as unknown[], this.#column];
    while (this.#column === column && this.#isAtDash) {
      const width = 1 + this.#indentAt(this.#at + 1);
      this.#at += width;
      this.#column += width;
      this.#note(list, list.length);
      list.push(this.#node(column));
    }
    return this.#column <= column ? list : giveUp();
  }

  /** `parent` is the column of the mapping or the list that holds it. */
  #node(parent: number): unknown {
    if (++this.#depth > MAX_DEPTH) giveUp();
    const value = this.#isAtDash ? this.#list() : this.#sees(KEY) ? this.#mapping() : this.#leaf(parent);
    this.#depth--;
    return value;
  }

  #leaf(parent: number): unknown {
    if (this.#sees(WORD_START)) return this.#words(parent);
    const header = this.#take(BLOCK_HEADER);
    if (header !== undefined) return this.#block(header, parent);
    const value = this.#bracketed(0);
    return this.#endLine() ? value : giveUp();
  }

  #words(parent: number): unknown {
    const start = this.#at;
    for (let isFolded = false; ; isFolded = true) {
      if (!this.#passes(WORDS)) giveUp();
      const end = this.#at;
      if (!this.#endLine()) giveUp();
      if (this.#column <= parent) {
        const source = this.#text.slice(start, end);
        return isFolded ? resolved({ type: "scalar", source }) : plainValue(source);
      }
      if (this.#text.slice(end, this.#at).includes("#")) giveUp();
    }
  }

  #block(header: string, parent: number): string {
    const [text, start] = [this.#text, ++this.#at];
    const indent = this.#indentAt(start);
    if (indent <= parent || text[start] === "\n") giveUp();
    while (this.#at < text.length) {
      const own = this.#indentAt(this.#at);
      const isBlank = text[this.#at + own] === "\n";
      if (isBlank ? own > 0 && giveUp() : own < indent) break;
      this.#at = text.indexOf("\n", this.#at) + 1;
    }
    const [source, props] = [
      text.slice(start, this.#at),
      [{ type: "block-scalar-header", offset: 0, source: header }],
    ];
    this.#toContent();
    return resolved({ type: "block-scalar", source, props, indent: parent });
  }

  #quoted(): string {
    const source = this.#take(QUOTED) ?? giveUp();
    if (!/[\\\n]|''./.test(source)) return source.slice(1, -1);
    if (/\n[^ \n]/.test(source) || whyNotLexeme(source)) giveUp();
    return resolved({ type: source[0] === '"' ? "double-quoted-scalar" : "single-quoted-scalar", source });
  }

  /** A quoted text, or anything in brackets. */
  #bracketed(depth: number): unknown {
    const opening = this.#text[this.#at];
    if (opening === "[" || opening === "{")
      return depth < MAX_DEPTH ? this.#brackets(opening === "[", depth) : giveUp();
    const word = depth > 0 ? this.#take(WORD_IN_BRACKETS) : undefined;
    return word === undefined ? this.#quoted() : plainValue(word);
  }

  #brackets(isList: boolean, depth: number): unknown {
    const [container, closing] = isList ? [[], "]"] : [{}, "}"];
    this.#at++;
    for (let count = 0; ; count++) {
      this.#passes(SPACES);
      if (this.#text[this.#at] === closing && ++this.#at) return container;
      if (count > 0 && this.#text[this.#at++] !== ",") giveUp();
      this.#passes(SPACES);
      const key = isList ? count : this.#key(container as JsonObject);
      this.#note(container, key);
      (container as JsonObject)[key] = this.#bracketed(depth + 1);
    }
  }
}

/** Gives `undefined` for a document that needs the full parser. */
export function readPlainDocument(whole: string, { start, end }: Span): Document | undefined {
  const text = whole.slice(start, end);
  if (!text.endsWith("\n") || UNUSUAL_CHARACTER.test(text) || (start > 0 && text[0] !== "\n"))
    return undefined;
  let value: JsonObject;
  try {
    value = new PlainReader(text, false).document();
  } catch (thrown) {
    if (thrown === GIVE_UP) return undefined;
    throw thrown;
  }

  // Few documents have an error to place, so those are read a second time.
  let placed: { readonly root: JsonObject; readonly offsets: PlainReader["offsets"] } | undefined;
  function offsetOf(path: JsonPath): number {
    const reader = placed ? undefined : new PlainReader(text, true);
    placed ??= { root: (reader as PlainReader).document(), offsets: reader?.offsets };
    let [found, node] = [text.search(/(?<=^ *)[^ #\n]/m), placed.root as unknown];
    for (const step of path) {
      const offset = placed.offsets?.get(node)?.get(step);
      if (offset === undefined) break;
      [found, node] = [offset, (node as JsonObject)[step]];
    }
    return start + found;
  }
  return { value, offsetOf };
}
