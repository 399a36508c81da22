// What the entries of `x-kubernetes-validations` cost, and the API server's limits on that.
import { parsedCel } from "../../base/cel/parse.js";
import { listAt, textAt, valueAt } from "../../base/json/values.js";
import { CEL_RULES } from "../structural/keywords.js";
import { allNodes, type SchemaNode } from "../structural/nodes.js";
import { estimateCost } from "./estimate.js";
import { apiServersMeasure, type Measure, USUAL_ITEMS, usualMeasure } from "./measure.js";
import { type Bounds, OWN_BOUNDS, runsOf } from "./sizes.js";
import { type CelType, DYN, typeOfNode } from "./types.js";

// The API server refuses a whole CRD whose estimated cost passes one of these.
export const MAX_RULE_COST = 10_000_000;
export const MAX_TOTAL_COST = 100_000_000;

// It refuses an object whose real cost passes one of these, although the object may be valid.
export const MAX_RUN_COST = 1_000_000;
export const MAX_OBJECT_COST = 10_000_000;

const selfOf = (node: SchemaNode): CelType => typeOfNode(node) ?? { ...DYN, node };

/** An expression that the API server would not compile costs nothing here. */
function costOnce(entry: unknown, member: string, node: SchemaNode, measure: Measure): number {
  const tree = parsedCel(textAt(entry, [member]));
  try {
    return tree ? estimateCost(tree, selfOf(node), valueAt(entry, ["optionalOldSelf"]) === true, measure) : 0;
  } catch (error) {
    // A function was given too few arguments.
    if (error instanceof TypeError) return 0;
    throw error;
  }
}

/** The API server's estimates for an entry's rule and for its `messageExpression`. */
export function estimatedCosts(
  entry: unknown,
  node: SchemaNode,
  bounds: Bounds = OWN_BOUNDS,
): [number, number] {
  const measure = apiServersMeasure(selfOf(node), bounds);
  return [
    costOnce(entry, "rule", node, measure) * runsOf(node, bounds),
    costOnce(entry, "messageExpression", node, measure),
  ];
}

/** About what a rule really costs on an object whose lists are full: for one run, and for all its runs. */
export function usualCosts(entry: unknown, node: SchemaNode, bounds: Bounds = OWN_BOUNDS): [number, number] {
  const once = costOnce(entry, "rule", node, usualMeasure(bounds));
  const runs = Math.min(
    runsOf(node, bounds),
    runsOf(node, (one) => bounds(one) ?? USUAL_ITEMS),
  );
  return [once, once * runs];
}

export function isTooCostly(entry: unknown, node: SchemaNode): boolean {
  return Math.max(...estimatedCosts(entry, node)) > MAX_RULE_COST;
}

/** The estimate for a whole schema. A rule above its own limit counts as if it were at that limit. */
export function totalCost(root: SchemaNode, counts: (entry: unknown) => boolean = () => true): number {
  return [...allNodes(root)]
    .flatMap((node) =>
      listAt(node.schema, [CEL_RULES])
        .filter(counts)
        .flatMap((entry) => estimatedCosts(entry, node)),
    )
    .reduce((sum, cost) => sum + Math.min(cost, MAX_RULE_COST), 0);
}
