import { terminalSafeJson } from "../../base/text/printing.js";

export const literal = (value: unknown): string => terminalSafeJson(JSON.stringify(value));

/** `["TLSRoute", "v1"]` gives `tlsRouteV1`. */
export function identifier(words: readonly string[]): string {
  const joined = words
    .flatMap((word) => word.split(/[^A-Za-z0-9]+/))
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  return joined
    .join("")
    .replace(/^[A-Z]+?(?=[A-Z][a-z]|[^A-Z]|$)/, (capitals) => capitals.toLowerCase())
    .replace(/^\d/, "_$&");
}

/** The constants of a generated module. Their names are unique, and equal code is declared only once. */
export class Declarations {
  readonly statements: string[] = [];
  readonly #names = new Map<string, string>();
  readonly #taken = new Set<string>();

  /** Declares a constant and returns its name, which is made of as few of the last `words` as make it unique. */
  declare(words: readonly string[], suffix: string, source: string, prefix = ""): string {
    const known = this.#names.get(source);
    if (known !== undefined) return known;
    const candidates = [1, 2, 3].map((count) => identifier([...words.slice(-count), suffix]));
    let name = candidates.find((one) => !this.#taken.has(one));
    for (let number = 2; name === undefined || this.#taken.has(name); number++)
      name = `${candidates[0]}${number}`;
    this.#taken.add(name);
    this.#names.set(source, name);
    this.statements.push(`${prefix}const ${name} = ${source};`);
    return name;
  }
}
