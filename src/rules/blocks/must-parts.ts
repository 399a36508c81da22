// One condition of `must` becomes several checks. Where its error points has no say in how.
import { and, not } from "../operators/logic.js";
import { factsOf } from "../passes/analyse.js";
import { subjectOf } from "../passes/blame.js";
import { idOf } from "../passes/identity.js";
import { asCall, conjunctsOf } from "../tree/inspect.js";
import { type Expression, firstOf } from "../tree/nodes.js";

function loopsId(condition: Expression): string {
  return `${factsOf(condition)
    .loops.map(({ slot }) => slot)
    .sort()}`;
}

function negation(condition: Expression): Expression {
  const negated = asCall(condition, "not");
  return negated ? firstOf(negated) : not(condition);
}

/** All that a condition demands. `not(or(a, b))` is opened only if a part of it would otherwise not run on an empty list. */
export function demandsOf(condition: Expression): Expression[] {
  return conjunctsOf(condition).flatMap((one) => {
    const negated = asCall(one, "not");
    const choices = (negated && asCall(firstOf(negated), "or")?.operands) ?? [];
    return new Set(choices.map(loopsId)).size > 1 ? choices.map(negation).flatMap(demandsOf) : one;
  });
}

/**
 * The demands in groups: by field, so that each field that is wrong gets its own error. Demands on a change or on the
 * requester belong together, and part only where they run in different lists, since a list may have no items.
 */
export function partsOf(condition: Expression): Expression[] {
  const [demands, { readsOld, readsUser }] = [demandsOf(condition), factsOf(condition)];
  const subjects = demands.map((one) => subjectOf([one]));
  const isByField = !readsOld && !readsUser && !subjects.includes(undefined);
  const groups = new Map<string, Expression[]>();
  for (const [at, one] of demands.entries()) {
    const id = `${loopsId(one)} ${isByField ? idOf(subjects[at] as Expression) : ""}`;
    groups.set(id, [...(groups.get(id) ?? []), one]);
  }
  return groups.size > 1 ? [...groups.values()].map((group) => and(...group)) : [condition];
}
