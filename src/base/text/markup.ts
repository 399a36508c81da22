import { printable } from "./printing.js";

/** Text that is markup already. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = string | number | Markup | readonly Markup[];

function textOf(part: Part): string {
  if (typeof part === "object") return part instanceof Markup ? part.text : part.map(textOf).join("");
  // XML 1.0 has no way to write most control characters, and `printable` leaves none.
  return printable(`${part}`).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template for HTML and XML, which escapes every value that is not `Markup` itself. */
export function markup(literals: TemplateStringsArray, ...parts: readonly Part[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...parts.map(textOf)));
}
