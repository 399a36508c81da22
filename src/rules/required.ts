import { or } from "../cel/logic.js";
import { fieldError } from "../field/error.js";
import type { Selected } from "../validator/field.js";
import type { Rule } from "../validator/rule.js";
import { allOf } from "./combine.js";
import { stateRule } from "./custom.js";
import { listed, mention, nameOf, pathOf } from "./wording.js";

/** Each of the fields is set. */
export function required(...fields: readonly Selected[]): Rule {
  const description = `${mention(fields)} must be set.`;
  const rules = fields.map((field) => {
    const missing = fieldError.required(pathOf(field), "must be set and not empty");
    return stateRule(
      {
        description,
        reads: { field },
        check: (values) => (values.field === undefined ? missing : undefined),
        cel: (values) => values.field.isSet,
      },
      { shallow: true, celError: missing },
    );
  });
  return allOf(description, rules);
}

/** At least one of some sibling fields is set. A violation is reported at their parent. */
export function atLeastOneOf(first: Selected, ...others: readonly Selected[]): Rule {
  const fields = [first, ...others];
  const missing = fieldError.required(pathOf(first).parent(), `set ${listed(fields.map(nameOf), "or")}`);
  return stateRule(
    {
      description: `${mention(fields, "or")} must be set.`,
      reads: Object.fromEntries(fields.map((field, at) => [`field${at}`, field])),
      check(values) {
        for (const name in values) if (values[name] !== undefined) return undefined;
        return missing;
      },
      cel: (values) => or(...Object.values(values).map(({ isSet }) => isSet)),
    },
    { shallow: true, celError: missing },
  );
}
