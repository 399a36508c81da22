import { and, not, or } from "../cel/logic.js";
import { fieldError } from "../field/error.js";
import type { Selected } from "../validator/field.js";
import type { Rule } from "../validator/rule.js";
import { allOf } from "./combine.js";
import { stateRule } from "./custom.js";
import { listed, mention, nameOf, pathOf } from "./wording.js";

/** Exactly one of the fields is set. Each one after the first that is set is reported. */
export function exactlyOneOf(first: Selected, ...others: readonly Selected[]): Rule {
  const fields = [first, ...others];
  const description = `Exactly one of ${mention(fields)} must be set.`;
  const choices = listed(fields.map(nameOf), "or");
  // Every part reads every field: all of them are behind a violation.
  const reads = Object.fromEntries(fields.map((field, at) => [`field${at}`, field]));

  const missing = fieldError.required(pathOf(first), `set one of ${choices}`);
  const someIsSet = stateRule(
    {
      description,
      reads,
      check: (values) => (Object.values(values).every((value) => value === undefined) ? missing : undefined),
      cel: (values) => or(...Object.values(values).map(({ isSet }) => isSet)),
    },
    { shallow: true, celError: missing },
  );

  const noneIsSurplus = others.map((field, at) => {
    const surplus = fieldError.forbidden(pathOf(field), `set only one of ${choices}`);
    return stateRule(
      {
        description,
        reads,
        check(values) {
          const set = Object.values(values).map((value) => value !== undefined);
          return set[at + 1] && set.indexOf(true) <= at ? surplus : undefined;
        },
        cel(values) {
          const set = Object.values(values)
            .slice(0, at + 2)
            .map(({ isSet }) => isSet);
          return not(and(...set.slice(-1), or(...set.slice(0, -1))));
        },
      },
      { shallow: true, celError: surplus },
    );
  });
  return allOf(description, [someIsSet, ...noneIsSurplus]);
}
