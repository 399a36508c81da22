import { distinctBy } from "../../base/distinct.js";
import { showValue } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import type { Reason } from "../../k8s/field/error.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import { conditionOf, expressionOf, refuseMore, refuseUnknownOptions } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import { messageFrom, type Text, withPlaceholders } from "../language/text.js";
import type { Selected } from "../language/types.js";
import { factsOf } from "../passes/analyse.js";
import { subjectOf } from "../passes/blame.js";
import { idOf } from "../passes/identity.js";
import { wordsOf } from "../passes/to-words.js";
import { noticesOn } from "./must-notices.js";
import { partsOf } from "./must-parts.js";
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

/** A rule that the condition is true. `message` follows the field's path, so it reads like "must be at most 20". */
export function must(
  condition: Selected<boolean>,
  message: string | Text,
  options: MustOptions = {},
  ...surplus: never[]
): Rule {
  return deferErrors(() => {
    const holds = conditionOf(condition, "must()");
    const pieces = messageFrom(message, `must(${wordsOf(holds)})`);
    refuseMore(surplus, "must()");
    refuseUnknownOptions(options, "must()", ["field", "reason"]);
    if (options.reason !== undefined && !REASONS.includes(options.reason))
      throw new Error(`must() has no reason ${showValue(options.reason)}: use ${listed(REASONS, "or")}`);
    const reason: Reason | undefined = options.reason && `FieldValue${options.reason}`;
    const field = "field" in options ? expressionOf(options.field, "the option field") : undefined;
    if (field && !subjectOf([field]))
      throw new Error(`the option field takes a field of the object, not ${wordsOf(field)}`);

    const [parts, detail] = [partsOf(holds), withPlaceholders(pieces)];
    const subjects = distinctBy(
      parts.flatMap((part) => subjectOf([field ?? part]) ?? []),
      idOf,
    );
    const description = `${subjects.length > 0 ? `${mention(subjects)}: ` : ""}${detail.replace(/\.?$/, ".")}`;
    const shared = {
      whole: holds,
      detail,
      message: pieces.some((piece) => typeof piece !== "string") ? pieces : undefined,
      field,
      reason,
      mayRepeat: field && (parts.length > 1 || factsOf(holds).loops.length > factsOf(field).loops.length),
      notices: noticesOn(holds, parts),
    };
    return ruleOf(
      description,
      parts.map((part) => expressionCheck({ ...shared, holds: part })),
    );
  });
}
