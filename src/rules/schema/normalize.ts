import { type JsonObject, own } from "../../base/json/values.js";
import { classify, MISTYPED, type Position, setValue } from "./classify.js";
import { isAny, type Shape } from "./shape.js";

/** The members of a container that its shape knows, each with its own shape and position. */
function* membersOf(
  container: unknown,
  shape: Shape,
): Generator<[name: string | number, value: unknown, shape: Shape, position: Position]> {
  if (shape.kind === "list") {
    for (const [index, item] of (container as unknown[]).entries()) yield [index, item, shape.item, "item"];
  } else if (shape.kind === "map") {
    for (const [key, value] of Object.entries(container as JsonObject)) yield [key, value, shape.item, "key"];
  } else if (shape.kind === "object") {
    for (const [name, field] of shape.fields)
      yield [name, own(container as JsonObject, name), field, "property"];
  }
}

/** A copy of a classified value with only the known fields that are set; `MISTYPED` if any part is. */
export function normalize(value: unknown, shape: Shape): unknown {
  if (shape.kind === "scalar" || isAny(shape) || value === undefined || value === MISTYPED) return value;
  // No prototype, so that `labels[key]` finds labels and nothing else.
  const copy: Record<string | number, unknown> = shape.kind === "list" ? [] : Object.create(null);
  for (const [name, raw, memberShape, position] of membersOf(value, shape)) {
    const member = normalize(
      setValue(classify(raw, memberShape, position), memberShape, position),
      memberShape,
    );
    if (member === MISTYPED) return MISTYPED;
    if (member !== undefined) copy[name] = member;
  }
  return copy;
}
