import { listed } from "../../base/text/words.js";
import { subjectOf } from "../checks/blame.js";
import type { Expression } from "../expression/expression.js";

/** The path of the field that a value is, or is made of. */
export function pathOf(value: Expression): string {
  return `${subjectOf([value])?.place.path ?? value.source}`;
}

/** Fields as a description names them. */
export function mention(fields: readonly Expression[], conjunction: "and" | "or" = "and"): string {
  return listed(
    fields.map((field) => `\`${pathOf(field)}\``),
    conjunction,
  );
}
