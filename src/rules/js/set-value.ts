import { readerOf } from "../passes/to-js.js";
import { setValue } from "../schema/classify.js";
import { positionOf } from "../tree/inspect.js";
import type { FieldNode } from "../tree/nodes.js";

/** A field's value, from the value of its root. It is `undefined` where it is not set, and `MISTYPED` for a wrong type. */
export function setValueOf(field: FieldNode, root: unknown): unknown {
  return setValue(readerOf(field)(root), field.type, positionOf(field));
}
