// What an expression reads. It is worked out once for each node, and all that needs to know asks here.
import { distinctBy } from "../../base/distinct.js";
import { memoized } from "../../base/memoized.js";
import { asCall, asFieldIfSet, isLoop, isOfContext, itemOf } from "../tree/inspect.js";
import type { Lookup } from "../tree/lookup.js";
import {
  childrenOf,
  type Declaration,
  type Expression,
  type FieldNode,
  type Loop,
  type Root,
} from "../tree/nodes.js";
import { wordsOf } from "./to-words.js";

export interface FieldRead {
  readonly field: FieldNode;
  /** How far into a list, map or object it looks: not at all, to see whether it is empty, or at all its members. */
  readonly extent: "surface" | "emptiness" | "whole";
}

export interface Facts {
  /** The loops whose current item it depends on. */
  readonly loops: readonly Loop[];
  /** How many loops it reads the old item of. */
  readonly pairedLoops: number;
  /** In the order in which they are written. A loop node reads its item too. */
  readonly reads: readonly FieldRead[];
  readonly readsOld: boolean;
  readonly readsUser: boolean;
  /** It reads the requester, the request or a parameter. */
  readonly readsContext: boolean;
  readonly lookups: readonly Lookup[];
  readonly hasCelForm: boolean;
  /** `undefined` for an expression of constants alone. */
  readonly declaration: Declaration | undefined;
}

const NOTHING: Facts = {
  loops: [],
  pairedLoops: 0,
  reads: [],
  readsOld: false,
  readsUser: false,
  readsContext: false,
  lookups: [],
  hasCelForm: true,
  declaration: undefined,
};

export function factsOfAll(nodes: readonly Expression[]): Facts {
  const all = nodes.map(factsOf).filter((facts) => facts !== NOTHING);
  if (all.length < 2) return all[0] ?? NOTHING;
  const [declaration, other] = new Set(all.flatMap((facts) => facts.declaration ?? []));
  if (other !== undefined) throw new Error(`${nodes.map(wordsOf).join(" and ")} are of two validators`);
  return {
    loops: distinctBy(
      all.flatMap(({ loops }) => loops),
      ({ slot }) => slot,
    ),
    pairedLoops: Math.max(...all.map(({ pairedLoops }) => pairedLoops)),
    reads: all.flatMap(({ reads }) => reads),
    readsOld: all.some(({ readsOld }) => readsOld),
    readsUser: all.some(({ readsUser }) => readsUser),
    readsContext: all.some(({ readsContext }) => readsContext),
    lookups: [...new Set(all.flatMap(({ lookups }) => lookups))],
    hasCelForm: all.every(({ hasCelForm }) => hasCelForm),
    declaration,
  };
}

function factsOfRoot(root: Root, reads: readonly FieldRead[]): Facts {
  const loops = isLoop(root) ? [...factsOf(root.over).loops, root] : [];
  return {
    ...NOTHING,
    loops,
    reads,
    readsUser: root.owner === "user",
    readsContext: isOfContext(root),
    declaration: root.declaration,
  };
}

/** `ifSet(field)` gives the field with all its members, unless only its presence is then tested. `same` compares them all. */
function readsOfCall(node: Expression): FieldRead[] | undefined {
  const compared = asCall(node, "same")?.operands;
  if (compared) return factsOfAll(compared).reads.map(({ field }) => ({ field, extent: "whole" }));
  const tested = asCall(node, "present")?.operands[0];
  const field = asFieldIfSet(tested ?? node);
  return field && [{ field, extent: tested ? "emptiness" : "whole" }];
}

export const factsOf: (node: Expression) => Facts = memoized((node): Facts => {
  const inner = factsOfAll(childrenOf(node));
  switch (node.kind) {
    case "constant":
      return inner;
    case "field":
      return factsOfRoot(node.root, [{ field: node, extent: "surface" }]);
    case "key":
      return factsOfRoot(node.loop, []);
    case "old":
      return { ...inner, readsOld: true, pairedLoops: inner.loops.length };
    case "lookup":
      return { ...inner, lookups: [node.lookup, ...inner.lookups], declaration: node.declaration };
    case "call":
      return {
        ...inner,
        reads: readsOfCall(node) ?? inner.reads,
        hasCelForm: inner.hasCelForm && node.operator.cel !== undefined,
      };
    case "loop":
      return {
        ...inner,
        loops: inner.loops.filter(({ slot }) => slot !== node.loop.slot),
        reads: [...inner.reads, { field: itemOf(node.loop), extent: "surface" }],
        hasCelForm: inner.hasCelForm && node.operator.cel !== undefined,
      };
  }
});

export function isConstant(node: Expression): boolean {
  return factsOf(node).declaration === undefined;
}

/** The fields of the written object that the expressions name. */
export function fieldsIn(nodes: readonly Expression[]): FieldNode[] {
  return factsOfAll(nodes).reads.flatMap(({ field }) => (field.root.owner === "object" ? field : []));
}

/** The names of the members of `request` that the expressions read. */
export function requestFieldsIn(nodes: readonly Expression[]): string[] {
  return factsOfAll(nodes).reads.flatMap(({ field: { root, steps } }) =>
    root.owner === "request" ? (steps[0]?.name ?? []) : [],
  );
}
