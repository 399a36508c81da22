// Which parameters an expression reads, and which of them it parses.
import { asCall, isLoop, itemOf } from "../tree/inspect.js";
import { childrenOf, type Expression, firstOf, type LoopNode } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { isScalar, isShape } from "../tree/type.js";
import { factsOf, factsOfAll } from "./analyse.js";

/** A value of the parameters that a rule reads as a quantity, a pattern or the like. */
export interface ParsedParam {
  readonly value: Expression;
  readonly parser: CallOperator;
}

export function paramsIn(nodes: readonly Expression[]): string[] {
  const { reads } = factsOfAll([...nodes, ...factsOfAll(nodes).loops.map(({ over }) => over)]);
  const names = reads.flatMap(({ field: { root, steps, type } }) => {
    if (root.owner !== "params" || isLoop(root)) return [];
    return steps[0]?.name ?? (type.kind === "object" ? [...type.fields.keys()] : []);
  });
  return [...new Set(names)];
}

export function readsParamsAlone(node: Expression): boolean {
  const { reads, loops, readsOld, lookups } = factsOf(node);
  const roots = [...loops, ...reads.map(({ field }) => field.root)];
  return (
    roots.length > 0 && roots.every(({ owner }) => owner === "params") && !readsOld && lookups.length === 0
  );
}

/** The values of the parameters that `node` may have, if it can have no other. The object may choose the key of an `entry`. */
export function paramBehind(node: Expression): Expression | undefined {
  const entry = asCall(node, "entry");
  const value = entry ? itemOf((firstOf(entry) as LoopNode).loop) : node;
  return readsParamsAlone(value) ? value : undefined;
}

export function parsedParamsIn(node: Expression): ParsedParam[] {
  const isParser = node.kind === "call" && !isShape(node.type) && isScalar(firstOf(node).type);
  const value = isParser ? paramBehind(firstOf(node)) : undefined;
  return isParser && value ? [{ value, parser: node.operator }] : childrenOf(node).flatMap(parsedParamsIn);
}
