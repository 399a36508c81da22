// Blocks about which of some fields are set.

import { listed } from "../../base/text/words.js";
import type { Check } from "../checks/check.js";
import { type CheckDefinition, expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import { expressionsOf } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { and, not, or } from "../operators/logic.js";
import { isSet } from "../operators/presence.js";
import { nameOf } from "../passes/place.js";
import { emptyIsUnset } from "../schema/classify.js";
import { asField, positionOf } from "../tree/inspect.js";
import type { Expression } from "../tree/nodes.js";
import { mention } from "./wording.js";

const choices = (fields: readonly Expression[]): string => listed(fields.map(nameOf), "or");

function someIsSet(
  fields: readonly Expression[],
  error: Pick<CheckDefinition, "detail" | "atParent">,
): Check {
  return expressionCheck({
    ...error,
    holds: or(...fields.map(isSet)),
    field: fields[0],
    reason: "FieldValueRequired",
  });
}

/** Each field that is set after another one is reported. An update must leave all of the fields alone for that to be forgiven. */
function noneIsSurplus(fields: readonly Expression[]): Check[] {
  const tests = fields.map(isSet);
  return fields.slice(1).map((field, at) =>
    expressionCheck({
      holds: not(and(isSet(field), or(...tests.slice(0, at + 1)))),
      alsoReads: tests,
      field,
      reason: "FieldValueForbidden",
      detail: `set only one of ${choices(fields)}`,
    }),
  );
}

/** Each of the fields is set. */
export function required(...fields: readonly Selected[]): Rule {
  return deferErrors(() => {
    const values = expressionsOf(fields, "required()");
    const checks = values.map((value) => {
      const field = asField(value);
      const refusesEmpty = field === undefined || emptyIsUnset(field.type, positionOf(field));
      return someIsSet([value], { detail: refusesEmpty ? "must be set and not empty" : "must be set" });
    });
    return ruleOf(`${mention(values)} must be set.`, checks);
  });
}

/** At least one of some sibling fields is set. A violation is reported at their parent. */
export function atLeastOneOf(first: Selected, ...others: readonly Selected[]): Rule {
  return deferErrors(() => {
    const fields = expressionsOf([first, ...others], "atLeastOneOf()");
    return ruleOf(`${mention(fields, "or")} must be set.`, [
      someIsSet(fields, { detail: `set ${choices(fields)}`, atParent: true }),
    ]);
  });
}

/** At most one of the fields is set. Each one after the first that is set is reported. */
export function atMostOneOf(first: Selected, second: Selected, ...others: readonly Selected[]): Rule {
  return deferErrors(() => {
    const fields = expressionsOf([first, second, ...others], "atMostOneOf()");
    return ruleOf(`At most one of ${mention(fields)} may be set.`, noneIsSurplus(fields));
  });
}

/** Exactly one of the fields is set. Each one after the first that is set is reported. */
export function exactlyOneOf(first: Selected, ...others: readonly Selected[]): Rule {
  return deferErrors(() => {
    const fields = expressionsOf([first, ...others], "exactlyOneOf()");
    const missing = someIsSet(fields, { detail: `set one of ${choices(fields)}` });
    return ruleOf(`Exactly one of ${mention(fields)} must be set.`, [missing, ...noneIsSurplus(fields)]);
  });
}
