// Why an API server would refuse an entry of `x-kubernetes-validations` in a schema that it was not written for.
import { textAt } from "../../../base/json/values.js";
import { itemsNode, type SchemaNode } from "../../../k8s/structural/nodes.js";
import { readsOldSelf, vanishedReads, vanishedSteps } from "./rule-reads.js";

/** The schemas from a version's root down to one field. */
export type Lineage = readonly SchemaNode[];

export interface RuleFault {
  readonly member: "rule" | "messageExpression" | "fieldPath";
  readonly why: string;
}

/**
 * Finds an enclosing list that is not a map.
 * The API server pairs old and new items only by their keys, so `oldSelf` cannot be used inside one.
 */
const listWithoutKeys = (lineage: Lineage): SchemaNode | undefined =>
  lineage.slice(0, -1).find((node) => itemsNode(node) && node.schema["x-kubernetes-list-type"] !== "map");

/** `before` is the schema that the entry was written for. */
export function faultsOf(entry: unknown, before: SchemaNode | undefined, lineage: Lineage): RuleFault[] {
  const now = lineage.at(-1) as SchemaNode;
  const faults = (["rule", "messageExpression", "fieldPath"] as const).flatMap((member): RuleFault[] => {
    const text = textAt(entry, [member]);
    const gone = member === "fieldPath" ? vanishedSteps(text, now) : vanishedReads(text, before, now);
    return gone.length > 0 ? [{ member, why: `reads what is gone or changed type: ${gone.join(", ")}` }] : [];
  });
  const list = listWithoutKeys(lineage);
  if (list === undefined || !readsOldSelf(textAt(entry, ["rule"]))) return faults;
  return [
    ...faults,
    { member: "rule", why: `reads oldSelf, which needs ${list.field} to be a list of the type map` },
  ];
}
