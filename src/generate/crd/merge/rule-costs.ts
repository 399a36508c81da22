// Whether the CEL that a CRD holds passes the API server's limits on cost.
import { listAt, textAt, valueAt } from "../../../base/json/values.js";
import { CEL_RULES } from "../../../k8s/structural/keywords.js";
import { childNodes, type SchemaNode } from "../../../k8s/structural/nodes.js";
import { CostEstimate } from "../cost.js";
import { MAX_RULE_COST, MAX_TOTAL_COST } from "../decorate/cost-budget.js";
import type { Lineage } from "./rule-faults.js";
import { parsed } from "./rule-reads.js";

/** The estimated costs of an entry's rule and of its `messageExpression`. */
function costsOf(entry: unknown, lineage: Lineage): [number, number] {
  const estimate = new CostEstimate();
  function once(member: string): number {
    const tree = parsed(textAt(entry, [member]));
    return tree
      ? estimate.once(tree, lineage.at(-1) as SchemaNode, valueAt(entry, ["optionalOldSelf"]) === true)
      : 0;
  }
  return [once("rule") * estimate.runs(lineage), once("messageExpression")];
}

export function isTooCostly(entry: unknown, lineage: Lineage): boolean {
  return Math.max(...costsOf(entry, lineage)) > MAX_RULE_COST;
}

function totalCost(lineage: Lineage): number {
  const node = lineage.at(-1) as SchemaNode;
  // A rule above its own limit is left out of the total: either the estimate is too high, or the fault is
  // that rule's alone.
  const own = listAt(node.schema, [CEL_RULES])
    .flatMap((entry) => costsOf(entry, lineage))
    .filter((cost) => cost <= MAX_RULE_COST);
  const below = [...childNodes(node).values()].map((child) => totalCost([...lineage, child]));
  return [...own, ...below].reduce((sum, cost) => sum + cost, 0);
}

export function isOverCostBudget(root: SchemaNode): boolean {
  return totalCost([root]) > MAX_TOTAL_COST;
}
