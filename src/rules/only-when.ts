import { not, or } from "../cel/logic.js";
import { celString } from "../cel/syntax.js";
import { fieldError } from "../field/error.js";
import { quote } from "../text/printing.js";
import type { Selected } from "../validator/field.js";
import type { Rule } from "../validator/rule.js";
import { stateRule } from "./custom.js";
import { mention, pathOf } from "./wording.js";

/** `field` may be set only while `other` has the value `expected`. */
export function onlyWhen(field: Selected, other: Selected<string>, expected: string): Rule {
  const misplaced = fieldError.forbidden(
    pathOf(field),
    `may be set only when ${pathOf(other)} is ${quote(expected)}`,
  );
  return stateRule(
    {
      description: `${mention([field])} may be set only when ${mention([other])} is \`${expected}\`.`,
      reads: { field, other },
      check: (values) =>
        values.field !== undefined && (values.other ?? "") !== expected ? misplaced : undefined,
      cel: (values) => or(not(values.field.isSet), `${values.other} == ${celString(expected)}`),
    },
    { shallow: true, celError: misplaced },
  );
}
