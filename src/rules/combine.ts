import type { Rule } from "../validator/rule.js";

/** Several rules under one id. */
export function allOf(description: string, rules: readonly Rule[]): Rule {
  const [first] = rules;
  if (first === undefined) throw new Error(`"${description}" needs at least one rule`);
  if (rules.some(({ sort, severity }) => sort !== first.sort || severity !== first.severity)) {
    throw new Error(`"${description}" mixes rules of different sorts: give each its own id`);
  }
  if (rules.some(({ legacyField }) => legacyField !== undefined)) {
    throw new Error(`"${description}" holds a legacyField(): give that its own id`);
  }
  return {
    description,
    sort: first.sort,
    severity: first.severity,
    checks: rules.flatMap(({ checks }) => checks),
  };
}

/** The same rule as advice: it warns, and denies only when `--mode` names it. */
export function warning(rule: Rule): Rule {
  return { ...rule, severity: "warn" };
}
