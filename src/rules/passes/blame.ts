// Which field an error of `must` names, and with which reason, when the author does not say.
import type { Reason } from "../../k8s/field/error.js";
import { asCall, reasonsOf } from "../tree/inspect.js";
import { childrenOf, type Expression, type FieldNode, type KeyNode } from "../tree/nodes.js";
import { meaningOf } from "../tree/operator.js";
import { factsOf } from "./analyse.js";
import { idOf } from "./identity.js";

/** What an error is about. */
export type Subject = FieldNode | KeyNode;

/** The fields that an error could name, in the order in which they are written. */
function candidatesIn(node: Expression): Subject[] {
  if (asCall(node, "opaque")) return [];
  if (node.kind === "field" || node.kind === "key") {
    const { readsContext, loops } = factsOf(node);
    return !readsContext && loops.every(({ isEach }) => isEach) ? [node] : [];
  }
  const preferred = "operator" in node ? meaningOf(node).subject?.(node) : undefined;
  return [...(preferred ? [preferred] : []), ...childrenOf(node)].flatMap(candidatesIn);
}

const depthOf = (subject: Subject): number => factsOf(subject).loops.length;

/** The first field of the innermost list, so that each item's error has its own path. */
export function subjectOf(expressions: readonly Expression[]): Subject | undefined {
  const candidates = expressions.flatMap(candidatesIn);
  const depth = Math.max(...candidates.map(depthOf));
  return candidates.find((one) => depthOf(one) === depth);
}

/** A subject that only a `when` reads is not wrong in itself, so it is "Forbidden". */
export function reasonOf(holds: Expression, subject: Subject): Reason {
  const isTested = candidatesIn(holds).some((one) => idOf(one) === idOf(subject));
  return isTested ? (reasonsOf(holds).ifFalse ?? "FieldValueInvalid") : "FieldValueForbidden";
}

const SHOWS_VALUE: readonly Reason[] = [
  "FieldValueInvalid",
  "FieldValueNotSupported",
  "FieldValueDuplicate",
  "FieldValueNotFound",
];

/** As in Kubernetes, some reasons come with the value. That of a list or an object would say little, and could be long. */
export function showsValue(subject: Subject, reason: Reason): boolean {
  return subject.type.kind === "scalar" && SHOWS_VALUE.includes(reason);
}
