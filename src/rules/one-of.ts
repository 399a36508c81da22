import { not, or } from "../cel/logic.js";
import { celString } from "../cel/syntax.js";
import { fieldError } from "../field/error.js";
import type { Selected } from "../validator/field.js";
import type { Rule } from "../validator/rule.js";
import { stateRule } from "./custom.js";
import { listed, mention, pathOf } from "./wording.js";

/** The field, if it is set, has one of the values. */
export function oneOf(field: Selected<string>, allowed: readonly string[]): Rule {
  return stateRule(
    {
      description: `${mention([field])}, if set, must be ${listed(
        allowed.map((one) => `\`${one}\``),
        "or",
      )}.`,
      reads: { value: field },
      check: ({ value }, { at }) =>
        value === undefined || allowed.includes(value)
          ? undefined
          : fieldError.notSupported(at.value, value, allowed),
      cel: ({ value }) => or(not(value.isSet), `${value} in [${allowed.map(celString).join(", ")}]`),
    },
    { allowedValues: allowed, celError: fieldError.notSupported(pathOf(field), undefined, allowed) },
  );
}
