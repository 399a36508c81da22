// For authors who have an HTTPS server of their own.

import { InputError } from "../../base/text/input-error.js";
import type { DenyCode } from "../../k8s/field/status.js";
import { Budget, DEFAULT_BUDGET_MS } from "../../rules/js/budget.js";
import { refuseUnknownOptions } from "../../rules/language/arguments.js";
import { type Definition, isDefinition } from "../../rules/validator/definition.js";
import type { Validator } from "../../rules/validator/validator.js";
import { Registry } from "../registry/registry.js";
import { type Decision, decide } from "./decide.js";
import { type AdmissionResponse, parseReview, type Review } from "./review.js";
import { scopeInPath } from "./webhook-path.js";

export interface HandlerOptions {
  /** Settings as `--mode` takes them. */
  readonly mode?: string | readonly string[];
  /** RuleOverride objects. */
  readonly overrides?: readonly object[];
  readonly denyCode?: DenyCode;
  /** Called when a rule throws or runs out of time. The answer says so either way. */
  onRuleError?(rule: string, thrown: unknown): void;
}

export interface ReviewAnswer extends Omit<Review, "request"> {
  readonly response: AdmissionResponse;
}

/**
 * Gives a function from a parsed AdmissionReview to the one that answers it. That function throws if it is given anything else.
 * Its `path` is the request's, which tells validators of one kind apart where they differ in scope.
 */
export function admissionHandler(
  validators: Validator | readonly (Definition | readonly Definition[])[],
  options: HandlerOptions = {},
): (review: unknown, path?: string) => ReviewAnswer {
  refuseUnknownOptions(options, "admissionHandler()", ["mode", "overrides", "denyCode", "onRuleError"]);
  const { mode = [], overrides, denyCode = 422, onRuleError } = options;
  const loaded = [validators].flat(2);
  if (loaded.length === 0 || !loaded.every(isDefinition))
    throw new InputError("admissionHandler takes a validator, or a list of validators and exceptions");
  if (denyCode !== 403 && denyCode !== 422) throw new InputError("denyCode must be 422 or 403");
  const registry = new Registry(loaded, [mode].flat(), { overrides });
  if (registry.overrideLookups.length > 0)
    throw new InputError(
      "an override with a namespaceSelector reads Namespaces, which needs `fieldgate serve`",
    );
  const reading = registry.kinds.find(({ lookups }) => lookups.length > 0);
  if (reading)
    throw new InputError(
      `the rules of ${reading.kind} read other objects, which needs \`fieldgate serve\`; turn those rules off with the option mode`,
    );

  return (review, path = "") => {
    const { apiVersion, kind, request } = parseReview(review);
    const matchedScope = scopeInPath(path);
    const budget = new Budget(DEFAULT_BUDGET_MS);
    const { response, tally } = decide(request, { registry, denyCode }, budget, matchedScope) as Decision;
    for (const { rule, thrown } of tally.failures) onRuleError?.(rule, thrown);
    return { apiVersion, kind, response };
  };
}
