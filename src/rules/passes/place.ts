// Where in the object a value lies, which is the path that an error about it names.
import { memoized } from "../../base/memoized.js";
import { Path } from "../../k8s/field/path.js";
import { isLoop } from "../tree/inspect.js";
import {
  childrenOf,
  type Expression,
  type FieldNode,
  type KeyNode,
  type Loop,
  type Root,
} from "../tree/nodes.js";

export interface Place {
  readonly path: Path;
  /** The loops whose current indexes fill in the `[*]` of the path. */
  readonly loops: readonly Loop[];
  /** For a list whose items have no index at that path, such as the parts of a text. */
  readonly hidesIndexes?: boolean;
}

export const WHOLE_OBJECT: Place = { path: Path.root, loops: [] };
export const API_VERSION: Place = { path: Path.root.child("apiVersion"), loops: [] };

function placeOfRoot(root: Root): Place {
  if (!isLoop(root)) return WHOLE_OBJECT;
  const place = placeOf(root.over);
  if (place === undefined || place.hidesIndexes) return place ?? WHOLE_OBJECT;
  return { path: place.path.each(), loops: [...place.loops, root] };
}

/** Whether the items of the node are those of its first operand, each at the same index. */
function keepsIndexes(node: Expression, { type }: Expression): boolean {
  return node.kind === "loop" ? node.operator.name === "map" && type.kind === "list" : type.kind !== "scalar";
}

const findPlace = memoized((node: Expression): Place | undefined => {
  if (node.kind === "key") return placeOfRoot(node.loop);
  if (node.kind === "field") {
    const { path, loops } = placeOfRoot(node.root);
    return { path: new Path([...path.segments, ...node.steps]), loops };
  }
  const [first] = node.kind === "lookup" ? [] : childrenOf(node);
  const place = first && findPlace(first);
  return place && (keepsIndexes(node, first) ? place : { ...place, hidesIndexes: true });
});

/** A computed value has the place of its first operand. A constant and another object have none. */
export function placeOf(node: FieldNode | KeyNode): Place;
export function placeOf(node: Expression): Place | undefined;
export function placeOf(node: Expression): Place | undefined {
  return findPlace(node);
}

/** The last name in a value's path, for a message that stands beside the whole path. */
export function nameOf(node: Expression): string {
  const last = placeOf(node)?.path.segments.findLast((segment) => "name" in segment);
  return last !== undefined && "name" in last ? last.name : "item";
}
