import { showValue } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import type { Reason } from "../../k8s/field/error.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import {
  conditionOf,
  expressionOf,
  refuseMore,
  refuseUnknownOptions,
  textOf,
} from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { and } from "../operators/logic.js";
import { factsOf } from "../passes/analyse.js";
import { subjectOf } from "../passes/blame.js";
import { idOf } from "../passes/identity.js";
import { wordsOf } from "../passes/to-words.js";
import { conjunctsOf } from "../tree/inspect.js";
import type { Expression } from "../tree/nodes.js";
import { mention } from "./wording.js";

const REASONS = [
  "Required",
  "Invalid",
  "Forbidden",
  "NotSupported",
  "Duplicate",
  "NotFound",
  "TooLong",
  "TooMany",
] as const;

export interface MustOptions {
  /** The field that the error names. By default, the first one that the condition reads. */
  readonly field?: Selected;
  /** Kubernetes' reason, less its `FieldValue`. By default it follows from the condition. */
  readonly reason?: (typeof REASONS)[number];
}

/** The conditions of an `and`, grouped by field, so that each field that is wrong gets its own error. */
function byField(condition: Expression): Expression[] {
  const [conjuncts, { readsOld, readsUser }] = [conjunctsOf(condition), factsOf(condition)];
  if (conjuncts.length === 0 || readsOld || readsUser) return [condition];
  const groups = new Map<string | undefined, Expression[]>();
  for (const one of conjuncts) {
    const subject = subjectOf([one]);
    const field = subject && idOf(subject);
    groups.set(field, [...(groups.get(field) ?? []), one]);
  }
  return groups.has(undefined) ? [condition] : [...groups.values()].map((group) => and(...group));
}

/** A rule that the condition is true. `message` follows the field's path, so it reads like "must be at most 20". */
export function must(
  condition: Selected<boolean>,
  message: string,
  options: MustOptions = {},
  ...surplus: never[]
): Rule {
  return deferErrors(() => {
    const holds = conditionOf(condition, "must()");
    const detail = textOf(message, `must(${wordsOf(holds)})`, "a message as its second argument");
    refuseMore(surplus, "must()");
    refuseUnknownOptions(options, "must()", ["field", "reason"]);
    if (options.reason !== undefined && !REASONS.includes(options.reason))
      throw new Error(`must() has no reason ${showValue(options.reason)}: use ${listed(REASONS, "or")}`);
    const reason: Reason | undefined = options.reason && `FieldValue${options.reason}`;
    const field = "field" in options ? expressionOf(options.field, "the option field") : undefined;
    if (field && !subjectOf([field]))
      throw new Error(`the option field takes a field of the object, not ${wordsOf(field)}`);

    const parts = field ? [holds] : byField(holds);
    const subjects = parts.flatMap((part) => subjectOf([field ?? part]) ?? []);
    const description = `${subjects.length > 0 ? `${mention(subjects)}: ` : ""}${detail.replace(/\.?$/, ".")}`;
    return ruleOf(
      description,
      parts.map((part) => expressionCheck({ holds: part, detail, field, reason })),
    );
  });
}
