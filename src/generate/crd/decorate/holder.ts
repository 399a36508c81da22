// Which schema of a CRD holds a check. A deeper one gives a better path, but its rule runs only where it has a value.

import { itemsNode, propertyNode, type SchemaNode } from "../../../k8s/structural/nodes.js";
import type { Check } from "../../../rules/checks/check.js";
import { Frame } from "../../../rules/js/frame.js";
import { visitItems } from "../../../rules/js/walk.js";
import { factsOf, fieldsIn } from "../../../rules/passes/analyse.js";
import { itemOf } from "../../../rules/tree/inspect.js";
import type { FieldNode, Loop } from "../../../rules/tree/nodes.js";
import { nodeOf, nodesDownTo } from "./field-nodes.js";

export interface Holder {
  /** From the root down to the schema that gets the rule. */
  readonly nodes: readonly SchemaNode[];
  /** For a list's items, the loop that the API server then runs in our place. */
  readonly loop?: Loop;
}

/** The smallest object that has `value` at the end of `nodes`. */
function objectWith(nodes: readonly SchemaNode[], value: unknown): unknown {
  return nodes.slice(1).reduceRight((inner: unknown, { field }, at) => {
    const segment = field.segments.at(-1);
    if (segment !== undefined && "name" in segment) return { [segment.name]: inner };
    return itemsNode(nodes[at] as SchemaNode) ? [inner] : { key: inner };
  }, value);
}

function refuses(check: Check, object: unknown): boolean {
  let isRefused = false;
  try {
    visitItems(check.loops, new Frame(object), (frame) => {
      for (const _ of check.find(frame) ?? []) isRefused = true;
    });
  } catch {
    return true;
  }
  return isRefused;
}

/** The API server refuses a CRD whose `default` breaks a rule on that schema, or on one below it. */
export function refusesDefault(check: Check, nodes: readonly SchemaNode[]): boolean {
  return nodes.some(
    ({ schema }, at) =>
      schema.default !== undefined && refuses(check, objectWith(nodes.slice(0, at + 1), schema.default)),
  );
}

/** The API server runs no rule on `null`, so a check that refuses it must sit higher up. */
function refusesNull(check: Check, nodes: readonly SchemaNode[]): boolean {
  return refuses(check, objectWith(nodes, null));
}

function itemHolder(check: Check, root: SchemaNode): Holder | undefined {
  const { loops, expressions } = check;
  const loop = loops.at(-1);
  if (loop === undefined || loops.some(({ over }) => over.kind !== "field" || over.type.kind === "map"))
    return undefined;
  const readsItemAlone =
    check.ownRatchet === undefined &&
    fieldsIn(expressions).every((field) => factsOf(field).loops.includes(loop));
  const nodes = nodesDownTo(root, itemOf(loop));
  const isSkipped = nodeOf(root, itemOf(loop)).schema.nullable === true && refusesNull(check, nodes);
  return readsItemAlone && !isSkipped ? { nodes, loop } : undefined;
}

function specHolder(check: Check, root: SchemaNode): Holder | undefined {
  const spec = propertyNode(root, "spec");
  const isInside = ({ steps }: FieldNode): boolean => steps.length > 1 && steps[0]?.name === "spec";
  return spec && check.fields.every(isInside) && !refuses(check, {}) ? { nodes: [root, spec] } : undefined;
}

/**
 * The schemas that can hold a check, the deepest first. A rule about a change sits on the root, since it would not run once
 * its own holder is removed. Only the root has the version, and can tell a create from the setting of a field.
 */
export function holdersOf(check: Check, root: SchemaNode): Holder[] {
  const deeper =
    check.needsOld || check.needsRequest ? [] : [itemHolder(check, root), specHolder(check, root)];
  return [
    ...deeper.flatMap((holder) => (holder && !refusesDefault(check, holder.nodes) ? holder : [])),
    { nodes: [root] },
  ];
}
