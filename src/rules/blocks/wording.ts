import { listed } from "../../base/text/words.js";
import { subjectOf } from "../passes/blame.js";
import { placeOf } from "../passes/place.js";
import { wordsOf } from "../passes/to-words.js";
import type { Expression } from "../tree/nodes.js";

/** The path of the field that a value is, or is made of. */
export function pathOf(value: Expression): string {
  const subject = subjectOf([value]);
  return subject ? `${placeOf(subject).path}` : wordsOf(value);
}

/** Fields as a description names them. */
export function mention(fields: readonly Expression[], conjunction: "and" | "or" = "and"): string {
  return listed(
    fields.map((field) => `\`${pathOf(field)}\``),
    conjunction,
  );
}
