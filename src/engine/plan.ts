import { type FieldError, isFieldError } from "../field/error.js";
import { showValue } from "../text/printing.js";
import { type Check, type CheckContext, mapReads, type Rule, type Values } from "../validator/rule.js";
import { type ListSelector, scopeOf } from "../validator/selector.js";
import { type Reader, readerOf } from "./cursor.js";

export interface PlannedCheck extends Reader {
  readonly check: Check;
  readonly lists: readonly ListSelector[];
  /** A state rule sees neither an old object nor a user, so its context never changes. */
  readonly stateContext: CheckContext;
}

/** Neighbouring checks of the same lists. They share one walk, which also orders errors by item. */
export interface Pass {
  readonly lists: readonly ListSelector[];
  readonly checks: PlannedCheck[];
}

export function planRule(rule: Rule): Pass[] {
  const passes: Pass[] = [];
  for (const check of rule.checks) {
    const lists = scopeOf(Object.values(check.reads));
    const planned = {
      check,
      lists,
      ...readerOf(check),
      stateContext: { at: mapReads(check, ({ path }) => path), old: undefined, user: undefined },
    };
    const previous = passes.at(-1);
    if (previous && `${previous.lists.at(-1)?.path}` === `${lists.at(-1)?.path}`)
      previous.checks.push(planned);
    else passes.push({ lists, checks: [planned] });
  }
  return passes;
}

function verified(result: unknown): FieldError {
  if (isFieldError(result)) return result;
  if (result instanceof Promise) {
    // Left alone, its rejection would end the process.
    result.catch(() => {});
    throw new Error("a check must be synchronous, and this one returned a promise");
  }
  throw new Error(
    `a check must return field errors or undefined, and this one returned ${showValue(result)}`,
  );
}

/** Runs a check and hands over its errors one at a time, so that a million of them are never held. */
export function runCheck(
  planned: PlannedCheck,
  values: Values,
  context: CheckContext,
  onError: (error: FieldError, planned: PlannedCheck, values: Values) => void,
): void {
  const result: unknown = planned.check.run(values, context);
  if (result === undefined || result === null) return;
  if (typeof result === "object" && Symbol.iterator in result) {
    for (const error of result as Iterable<unknown>) onError(verified(error), planned, values);
  } else {
    onError(verified(result), planned, values);
  }
}
