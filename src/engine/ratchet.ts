import type { FieldError } from "../field/error.js";
import { Fingerprints } from "../validator/fingerprints.js";
import { fieldsRead, type Rule, type Values } from "../validator/rule.js";
import { outermost } from "../validator/selector.js";
import { Cursor } from "./cursor.js";
import { type PlannedCheck, runCheck } from "./plan.js";

/** Tells whether the old object had a violation too, with the same values behind it. */
export type Ratchet = (error: FieldError, values: Values) => boolean;

function oldViolations(planned: PlannedCheck, old: unknown, fingerprints: Fingerprints): Set<string> {
  const found = new Set<string>();
  const cursor = new Cursor(old, planned.lists);
  const identify = cursor.identifier(planned, fingerprints);
  cursor.forEach(() => {
    const values = cursor.values(planned);
    if (values === undefined) return;
    let identity: string | undefined;
    try {
      runCheck(planned, values, planned.stateContext, ({ reason }) => {
        identity ??= identify();
        found.add(`${reason} ${identity}`);
      });
    } catch {
      // An old value that breaks the rule's code forgives nothing, and must not block its own correction.
    }
  });
  return found;
}

/** Made only after a violation: the allowed path never looks at the old object for a state rule. */
export function createRatchet(planned: PlannedCheck, now: Cursor, old: unknown): Ratchet {
  const { unchanged } = planned.check;
  if (unchanged !== undefined) {
    const oldValues = new Cursor(old, []).values(planned);
    let test: ((error: FieldError) => boolean) | undefined;
    return (error, values) => {
      if (oldValues === undefined) return false;
      test ??= unchanged(values, oldValues);
      return test(error);
    };
  }

  const fingerprints = new Fingerprints("loose");
  const known = oldViolations(planned, old, fingerprints);
  const identify = now.identifier(planned, fingerprints);
  // One call of a check may give many errors; its values are identified once.
  let last: { values: Values; identity: string } | undefined;
  return ({ reason }, values) => {
    if (known.size === 0) return false;
    if (last?.values !== values) last = { values, identity: identify() };
    return known.has(`${reason} ${last.identity}`);
  };
}

/** Whether an update leaves alone everything that a rule reads. */
export function isUntouched(rule: Rule, object: unknown, old: unknown): boolean {
  const fingerprints = new Fingerprints("exact");
  return fieldsRead(rule)
    .map(outermost)
    .every((selector) => fingerprints.read(object, selector) === fingerprints.read(old, selector));
}
