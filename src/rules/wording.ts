import type { Path } from "../field/path.js";
import { type Selected, selectorOf } from "../validator/field.js";

export function pathOf(field: Selected): Path {
  return selectorOf(field).path;
}

/** The last part of a field's path, for messages that stand next to the whole of it. */
export function nameOf(field: Selected): string {
  return selectorOf(field).steps.at(-1)?.name ?? "item";
}

export function listed(words: readonly string[], conjunction: "and" | "or"): string {
  return words.length < 2
    ? words.join("")
    : `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}`;
}

/** Fields as a description names them. */
export function mention(fields: readonly Selected[], conjunction: "and" | "or" = "and"): string {
  return listed(
    fields.map((field) => `\`${pathOf(field)}\``),
    conjunction,
  );
}
