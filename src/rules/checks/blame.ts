// Which field an error of `must` names, and with which reason, when the author does not say.

import type { Reason } from "../../k8s/field/error.js";
import type { Expression, Place } from "../expression/expression.js";

export interface Subject extends Expression {
  readonly place: Place;
}

/** The fields that an error could name, in the order in which they are written. */
function candidatesIn(expression: Expression): Subject[] {
  const { operands, place, readsUser, loops, subject, isOneValue } = expression;
  if (isOneValue) return [];
  if (operands.length > 0) return [...(subject ? [subject] : []), ...operands].flatMap(candidatesIn);
  return place !== undefined && !readsUser && loops.every(({ isEach }) => isEach)
    ? [expression as Subject]
    : [];
}

/** The first field of the innermost list, so that each item's error has its own path. */
export function subjectOf(expressions: readonly Expression[]): Subject | undefined {
  const candidates = expressions.flatMap(candidatesIn);
  const depth = Math.max(...candidates.map(({ loops }) => loops.length));
  return candidates.find(({ loops }) => loops.length === depth);
}

export function reasonOf(holds: Expression, subject: Subject, isAboutState: boolean): Reason {
  if (!isAboutState || !candidatesIn(holds).some(({ source }) => source === subject.source))
    return "FieldValueForbidden";
  return holds.reasons?.ifFalse ?? "FieldValueInvalid";
}

const SHOWS_VALUE: readonly Reason[] = [
  "FieldValueInvalid",
  "FieldValueNotSupported",
  "FieldValueDuplicate",
  "FieldValueNotFound",
];

/** As in Kubernetes, some reasons come with the value. A container's would say little and could be long. */
export function showsValue(subject: Expression, reason: Reason): boolean {
  return subject.type.kind === "scalar" && SHOWS_VALUE.includes(reason);
}
