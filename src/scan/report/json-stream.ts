import { terminalSafeJson } from "../../base/text/printing.js";

export function jsonText(value: unknown): string {
  return terminalSafeJson(JSON.stringify(value));
}

/** Writes a JSON list one item at a time, between `opening` and what `close` is given. */
export class JsonList {
  readonly #write: (text: string) => void;
  readonly #opening: string;
  #isEmpty = true;

  constructor(write: (text: string) => void, opening: string) {
    this.#write = write;
    this.#opening = opening;
  }

  add(item: object): void {
    this.#write(`${this.#isEmpty ? `${this.#opening}[` : ","}\n${jsonText(item)}`);
    this.#isEmpty = false;
  }

  close(closing: string): void {
    this.#write(`${this.#isEmpty ? `${this.#opening}[` : "\n"}]${closing}\n`);
  }
}
