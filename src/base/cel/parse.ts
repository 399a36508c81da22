import { memoizedByText } from "../memoized.js";
import { BINARY_OPERATORS, binary, type Cel, global, list, node } from "./tree.js";

const STRING = String.raw`[bB]?(?:[rR](?:"""[^]*?"""|'''[^]*?'''|"[^"]*"|'[^']*')|"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')`;
const NUMBER = String.raw`0x[\da-fA-F]+[uU]?|\d*\.?\d+(?:[eE][-+]?\d+)?[uU]?`;
const TOKEN = new RegExp(String.raw`//.*|${STRING}|${NUMBER}|\w+|&&|\|\||[=!<>]=|[.[]\?|\S`, "g");
const LITERAL = new RegExp(`^(?:${STRING}|${NUMBER}|true|false|null)$`);
const MACRO = /^(all|exists|exists_one|existsOne|map|filter|transform\w+|optMap|optFlatMap|sortBy)$/;

const MAX_REMEMBERED_LENGTH = 100_000;

/** The operator before an item or a key that counts only if it has a value, as in `[?a.?b]`. */
export const OPTIONAL_ITEM = "? ";

class Parser {
  readonly #tokens: readonly string[];
  #at = 0;

  constructor(text: string) {
    this.#tokens = (text.match(TOKEN) ?? []).filter((token) => !token.startsWith("//"));
  }

  whole(): Cel {
    const tree = this.#choice();
    if (this.#at < this.#tokens.length) this.#fail();
    return tree;
  }

  #fail(): never {
    throw new SyntaxError(`unexpected ${this.#tokens[this.#at] ?? "end"} in a CEL expression`);
  }

  #take(...wanted: readonly string[]): string | undefined {
    return wanted.includes(this.#tokens[this.#at] ?? "") ? this.#tokens[this.#at++] : undefined;
  }

  #matching(pattern: RegExp): string | undefined {
    return pattern.test(this.#tokens[this.#at] ?? "") ? this.#tokens[this.#at++] : undefined;
  }

  #before(closing: string): Cel {
    const tree = this.#choice();
    return this.#take(closing) ? tree : this.#fail();
  }

  /** Reads a comma-separated list up to `closing`. A map's keys and values are returned as one flat list. */
  #items(closing: string, startsOptional = false): Cel[] {
    const items: Cel[] = [];
    while (!this.#take(closing)) {
      const isOptional = this.#take("?") || (startsOptional && items.length === 0);
      items.push(isOptional ? node("operator", OPTIONAL_ITEM, [this.#choice()]) : this.#choice());
      if (!this.#take(",", ":") && this.#tokens[this.#at] !== closing) this.#fail();
    }
    return items;
  }

  #choice(): Cel {
    const first = this.#operation(0);
    return this.#take("?") ? node("operator", "?", [first, this.#before(":"), this.#choice()]) : first;
  }

  #operation(level: number): Cel {
    const symbols = BINARY_OPERATORS[level];
    if (symbols === undefined) {
      const sign = this.#take("!", "-");
      return sign ? node("operator", sign, [this.#operation(level)]) : this.#members(this.#primary());
    }
    let left = this.#operation(level + 1);
    for (let symbol = this.#take(...symbols); symbol; symbol = this.#take(...symbols))
      left = binary(left, symbol, this.#operation(level + 1));
    return left;
  }

  #primary(): Cel {
    if (this.#take("(")) return this.#before(")");
    const opening = this.#take("[", "[?", "{");
    if (opening === "{") return node("map", "", this.#items("}"));
    if (opening) return list(...this.#items("]", opening === "[?"));
    const value = this.#matching(LITERAL);
    if (value) return node("literal", value);
    const name = this.#matching(/^\w+$/) ?? this.#fail();
    return this.#take("(") ? node("call", name, this.#items(")")) : global(name);
  }

  #members(target: Cel): Cel {
    const opening = this.#take(".", ".?", "[", "[?");
    if (opening === undefined) return target;
    if (opening.startsWith("[")) return this.#members(node("index", opening, [target, this.#before("]")]));
    const name = this.#matching(/^\w+$/) ?? this.#fail();
    if (!this.#take("(")) return this.#members(node("select", opening + name, [target]));
    const args = this.#items(")");
    if (!MACRO.test(name)) return this.#members(node("method", name, [target, ...args]));
    const hasTwo = name.startsWith("transform") || (name !== "map" && args.length === 3);
    const declared = args.splice(0, hasTwo ? 2 : 1).map(({ text }) => text);
    if (args.length === 0) throw new SyntaxError(`${name} needs a variable and an expression`);
    return this.#members(node("loop", name, [target, ...args], declared));
  }
}

/** Reads CEL that someone else wrote, to run it or to estimate its cost. The tree is not for printing. Throws a `SyntaxError`. */
export function parseCel(text: string): Cel {
  return new Parser(text).whole();
}

/** Like `parseCel`, but returns `undefined` for text that is not CEL, or that nests too deep. */
export const parsedCel: (text: string) => Cel | undefined = memoizedByText(MAX_REMEMBERED_LENGTH, (text) => {
  try {
    return parseCel(text);
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return undefined;
    throw error;
  }
});
