import { type Rule, ruleOf } from "../checks/rule.js";
import { conditionOf, isExpression, listOf, textOf } from "../language/arguments.js";
import { deferErrors, throwIfMistake } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { wordsOf } from "../passes/to-words.js";

export function verifiedRule(value: unknown, complaint: string): Rule {
  throwIfMistake(value);
  if (isExpression(value)) throw new Error(`${complaint}: wrap a condition in must()`);
  if (Array.isArray((value as Rule | undefined)?.checks)) return value as Rule;
  throw new Error(`${complaint}: use must(), rule() or a building block`);
}

function joined(description: string, rules: readonly Rule[]): Rule {
  const [first] = rules;
  if (first === undefined) throw new Error(`"${description}" needs at least one rule`);
  if (rules.some(({ severity }) => severity !== first.severity))
    throw new Error(`"${description}" mixes warnings with rules that deny: give each its own id`);
  if (rules.some(({ occasion }) => occasion !== undefined))
    throw new Error("onDelete() and onConnect() go around the whole rule, outside when() and allOf()");
  if (rules.some(({ legacyField }) => legacyField !== undefined))
    throw new Error(`"${description}" holds a legacyField(): give that its own id`);
  return {
    ...ruleOf(
      description,
      rules.flatMap(({ checks }) => checks),
    ),
    severity: first.severity,
  };
}

/** Several rules under one id. */
export function allOf(description: string, rules: readonly Rule[]): Rule {
  return deferErrors(() =>
    joined(
      textOf(description, "allOf()", "a description as its first argument"),
      listOf(rules, "allOf()").map((rule) =>
        verifiedRule(rule, "allOf() was given something that is not a rule"),
      ),
    ),
  );
}

/** The rules apply only where the condition is true. */
export function when(condition: Selected<boolean>, rule: Rule, ...moreRules: readonly Rule[]): Rule {
  return deferErrors(() => {
    const applies = conditionOf(condition, "when()");
    const rules = [rule, ...moreRules].map((one) =>
      verifiedRule(one, "when() was given something that is not a rule"),
    );
    const { description, checks, severity } = joined(rules.map((one) => one.description).join(" "), rules);
    const guarded = checks.map((check) => check.under(applies));
    return { ...ruleOf(`When \`${wordsOf(applies)}\`: ${description}`, guarded), severity };
  });
}

/** The same rule as advice: it warns, and denies only when `--mode` names it. */
export function warning(rule: Rule): Rule {
  return deferErrors(() => ({
    ...verifiedRule(rule, "warning() was given something that is not a rule"),
    severity: "warn",
  }));
}
