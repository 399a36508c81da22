import type { FieldError } from "../field/error.js";
import type { JsonObject } from "../formats/json.js";
import type { Rule, User, Values } from "../validator/rule.js";
import { Cursor } from "./cursor.js";
import { type Pass, type PlannedCheck, runCheck } from "./plan.js";
import { createRatchet, isUntouched, type Ratchet } from "./ratchet.js";

/** A write to judge: an update if it has `old`, else a create. */
export interface Write {
  readonly object: JsonObject;
  readonly old?: JsonObject | undefined;
  /** Without it, requester rules do not run. */
  readonly user?: User | undefined;
}

export type OnViolation = (error: FieldError, isForgiven: boolean) => void;

/** Judges one object, item by item. With `old`, violations are ratcheted against it. */
export function findStateViolations(
  { lists, checks }: Pass,
  { object, old }: Write,
  onViolation: OnViolation,
): void {
  const cursor = new Cursor(object, lists);
  let ratchets: Map<PlannedCheck, Ratchet> | undefined;

  function report(error: FieldError, planned: PlannedCheck, values: Values): void {
    ratchets ??= new Map();
    if (old !== undefined && !ratchets.has(planned))
      ratchets.set(planned, createRatchet(planned, cursor, old));
    const isForgiven = ratchets.get(planned)?.(error, values) ?? false;
    onViolation(lists.length === 0 ? error : { ...error, path: error.path.bind(cursor.indexes) }, isForgiven);
  }

  cursor.forEach(() => {
    for (const planned of checks) {
      const values = cursor.values(planned);
      if (values !== undefined) runCheck(planned, values, planned.stateContext, report);
    }
  });
}

/** Runs a check of a transition or requester rule. Neither is ever forgiven. */
export function findWriteViolations(
  rule: Rule,
  planned: PlannedCheck,
  write: Write,
  onViolation: OnViolation,
): void {
  const isTransition = rule.sort === "transition";
  const old = write.old && new Cursor(write.old, []).values(planned);
  if (isTransition ? old === undefined : write.user === undefined) return;
  const values = new Cursor(write.object, []).values(planned);
  if (values === undefined) return;

  let isNoTransition: boolean | undefined;
  runCheck(planned, values, { at: planned.stateContext.at, old, user: write.user }, (error) => {
    // Whatever a transition rule says, removing a finalizer is not the transition that it guards.
    isNoTransition ??=
      isTransition && !planned.check.needsChange && isUntouched(rule, write.object, write.old);
    if (!isNoTransition) onViolation(error, false);
  });
}
