// Why an API server would refuse an entry of `x-kubernetes-validations` in a schema that it was not written for.

import { textAt } from "../../../base/json/values.js";
import { readsOldSelf } from "../../../k8s/cel/old-self.js";
import { listWithoutKeys, type SchemaNode } from "../../../k8s/structural/nodes.js";
import { vanishedReads, vanishedSteps } from "./rule-reads.js";

export interface RuleFault {
  readonly member: "rule" | "messageExpression" | "fieldPath";
  readonly why: string;
}

/** `before` is the schema that the entry was written for. */
export function faultsOf(entry: unknown, before: SchemaNode | undefined, now: SchemaNode): RuleFault[] {
  const faults = (["rule", "messageExpression", "fieldPath"] as const).flatMap((member): RuleFault[] => {
    const text = textAt(entry, [member]);
    const gone = member === "fieldPath" ? vanishedSteps(text, now) : vanishedReads(text, before, now);
    return gone.length > 0 ? [{ member, why: `reads what is gone or changed type: ${gone.join(", ")}` }] : [];
  });
  const list = listWithoutKeys(now);
  if (list === undefined || !readsOldSelf(textAt(entry, ["rule"]))) return faults;
  return [
    ...faults,
    { member: "rule", why: `reads oldSelf, which needs ${list.field} to be a list of the type map` },
  ];
}
