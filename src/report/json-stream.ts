/** JSON that is also safe to show on a terminal: `JSON.stringify` lets C1 controls and bidi marks through. */
export function jsonText(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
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
