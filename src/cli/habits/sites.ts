// Finds the places in a source file where JavaScript would look at a value, and makes each report the value that it gets.
import { type ESTree, parseSync, Visitor } from "rolldown/utils";
import { shorten } from "../../base/text/printing.js";
import { HOOK } from "./sightings.js";

/** A comment with this word, on a line or above it, says that the line is meant as JavaScript. */
const IGNORE = "fieldgate-ignore";
const MAX_QUOTE_LENGTH = 60;
const LOOKS_INSIDE = /^Object\.(keys|values|entries|hasOwn|assign)$/;

/** One such place. */
export interface Site {
  readonly file: string;
  readonly line: number;
  /** An operator or a keyword, such as `||`, `?:` or `if`, or else `default`, `spread` or `members`. */
  readonly syntax: string;
  /** The source of the value that is looked at, and of the operand beside it. */
  readonly value: string;
  readonly other?: string | undefined;
}

/** `spec` in `spec.a.eq(1)`, and `each` in `each(list).name`. A bare name is not made of anything, and has none. */
function rootOf(node: ESTree.Node, isInside = false): string | undefined {
  if (node.type === "Identifier") return isInside ? node.name : undefined;
  if (node.type === "MemberExpression") return rootOf(node.object, true);
  if (node.type === "CallExpression") return rootOf(node.callee, true);
  const isWrapper = /^(Parenthesized|Chain|TS\w+)Expression$/.test(node.type) && "expression" in node;
  return isWrapper ? rootOf(node.expression as ESTree.Node, isInside) : undefined;
}

class Instrumenter {
  readonly #file: string;
  readonly #code: string;
  readonly #sites: Site[];
  readonly #lines: readonly string[];
  readonly #lineStarts: readonly number[];
  /** An outer node is visited first, so its opening comes first and its closing last. */
  readonly #insertions: { readonly at: number; readonly order: number; readonly text: string }[] = [];

  constructor(file: string, code: string, sites: Site[]) {
    this.#file = file;
    this.#code = code;
    this.#sites = sites;
    this.#lines = code.split("\n");
    this.#lineStarts = [0, ...Array.from(code.matchAll(/\n/g), ({ index }) => index + 1)];
  }

  sourceOf({ start, end }: ESTree.Span): string {
    return shorten(this.#code.slice(start, end).replace(/\s+/g, " "), MAX_QUOTE_LENGTH);
  }

  watch(syntax: string, value: ESTree.Node, other?: ESTree.Node): void {
    const id = /Literal$/.test(value.type) ? undefined : this.#site(syntax, value, other);
    if (id !== undefined) this.#wrap(id, value, ` ${HOOK}.see(${id}, (`, `), ${rootOf(value)})`);
  }

  /** One more property, whose key is worked out once the name is bound, and whose default runs unless a field is taken apart. */
  watchDefault(property: ESTree.Span, name: ESTree.BindingIdentifier, fallback: ESTree.Node): void {
    const id = this.#site("default", name, fallback);
    if (id === undefined) return;
    const text = `, [${HOOK}.seeBound(${id}, ${name.name})]: {} = ${HOOK}.doubt(${id})`;
    this.#wrap(id, fallback, ` ${HOOK}.useDefault(${id}, (`, "))");
    this.#insertions.push({ at: property.end, order: 0, text });
  }

  result(): string {
    const sorted = this.#insertions.toSorted((a, b) => a.at - b.at || a.order - b.order);
    const pieces = sorted.map(
      ({ at, text }, index) => this.#code.slice(sorted[index - 1]?.at ?? 0, at) + text,
    );
    return pieces.join("") + this.#code.slice(sorted.at(-1)?.at ?? 0);
  }

  #wrap(id: number, { start, end }: ESTree.Span, before: string, after: string): void {
    this.#insertions.push(
      { at: start, order: id + 1, text: before },
      { at: end, order: -id - 1, text: after },
    );
  }

  #site(syntax: string, value: ESTree.Node, other: ESTree.Node | undefined): number | undefined {
    const line = this.#lineStarts.findLastIndex((start) => start <= value.start) + 1;
    if (this.#lines.slice(Math.max(line - 2, 0), line).some((text) => text.includes(IGNORE)))
      return undefined;
    const site = {
      file: this.#file,
      line,
      syntax,
      value: this.sourceOf(value),
      other: other && this.sourceOf(other),
    };
    return this.#sites.push(site) - 1;
  }
}

/** Adds the file's sites to `sites`, and gives code that means the same, but calls the hook at each. */
export function instrument(file: string, code: string, sites: Site[]): string {
  const marks = new Instrumenter(file, code, sites);
  new Visitor({
    LogicalExpression: ({ operator, left, right }) => marks.watch(operator, left, right),
    BinaryExpression({ operator, left, right }) {
      if (operator === "instanceof") return;
      if (operator !== "in") marks.watch(operator, left, right);
      marks.watch(operator, right, left);
    },
    UnaryExpression: ({ operator, argument }) => operator === "!" && marks.watch("!", argument),
    ConditionalExpression: ({ test }) => marks.watch("?:", test),
    IfStatement: ({ test }) => marks.watch("if", test),
    SwitchStatement: ({ discriminant }) => marks.watch("switch", discriminant),
    MemberExpression: ({ optional, object }) => optional && marks.watch("?.", object),
    SpreadElement: ({ argument }) => marks.watch("spread", argument),
    ForOfStatement: ({ right }) => marks.watch("members", right),
    ForInStatement: ({ right }) => marks.watch("members", right),
    CallExpression({ callee, arguments: given }) {
      if (!LOOKS_INSIDE.test(marks.sourceOf(callee))) return;
      for (const one of given) if (one.type !== "SpreadElement") marks.watch("members", one);
    },
    ObjectPattern({ properties }) {
      for (const property of properties) {
        const value = property.type === "Property" ? property.value : undefined;
        if (value?.type === "AssignmentPattern" && value.left.type === "Identifier")
          marks.watchDefault(property, value.left, value.right);
      }
    },
  }).visit(parseSync(file, code).program);
  return marks.result();
}
