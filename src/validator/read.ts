import { isObject, type JsonObject, own } from "../formats/json.js";
import type { Selector, Slot, Step } from "./selector.js";
import { isStringShape, type ScalarType, type Shape } from "./shape.js";

/** Stands for a value whose type is not the schema's. */
export const MISTYPED: unique symbol = Symbol.for("fieldgate.mistyped");

function isEmpty(value: unknown): boolean {
  if (typeof value !== "object") return value === "";
  if (Array.isArray(value)) return value.length === 0;
  for (const _ in value) return false;
  return true;
}

function isScalar(value: unknown, type: ScalarType): boolean {
  return type === "integer" ? Number.isInteger(value) : typeof value === type;
}

function fits(value: unknown, shape: Shape): boolean {
  if (shape.kind === "list") return Array.isArray(value);
  if (shape.kind !== "scalar") return isObject(value);
  for (const type of shape.types) if (isScalar(value, type)) return true;
  return false;
}

/** Go decodes a null list item as its type's zero value. */
export function zeroValue(shape: Shape): unknown {
  if (shape.kind !== "scalar") return shape.kind === "list" ? [] : {};
  if (shape.types.includes("string")) return "";
  return shape.types.includes("boolean") ? false : 0;
}

/**
 * The one definition of "not set" and "wrong type": gives `undefined`, `MISTYPED` or the value.
 * It does not look inside a container.
 */
export function classify(value: unknown, shape: Shape, slot: Slot): unknown {
  if (value === undefined || value === null) return slot === "item" ? zeroValue(shape) : undefined;
  if (slot !== "item" && isEmpty(value)) {
    return slot === "key" && value === "" && isStringShape(shape) ? value : undefined;
  }
  return fits(value, shape) ? value : MISTYPED;
}

function locate(base: unknown, steps: readonly Step[]): unknown {
  let value = base;
  for (const { name } of steps) {
    if (!isObject(value)) return value === undefined || isEmpty(value) ? undefined : MISTYPED;
    value = own(value, name);
  }
  return value;
}

/** Reads a field from `base`: the object or, for a field inside a list, one item. */
export function readShallow(base: unknown, selector: Selector): unknown {
  return classify(locate(base, selector.steps), selector.shape, selector.slot);
}

/** The members of a container that its shape knows, each with its own shape and slot. */
export function* membersOf(
  container: unknown,
  shape: Shape,
): Generator<[name: string | number, value: unknown, shape: Shape, slot: Slot]> {
  if (shape.kind === "list") {
    for (const [index, item] of (container as unknown[]).entries()) yield [index, item, shape.item, "item"];
  } else if (shape.kind === "map") {
    for (const [key, value] of Object.entries(container as JsonObject))
      yield [key, value, shape.value, "key"];
  } else if (shape.kind === "object") {
    for (const [name, field] of shape.fields)
      yield [name, own(container as JsonObject, name), field, "property"];
  }
}

/** A copy of a classified value with only the known fields that are set; `MISTYPED` if any part is. */
export function normalize(value: unknown, shape: Shape): unknown {
  if (shape.kind === "scalar" || value === undefined || value === MISTYPED) return value;
  // No prototype, so that `labels[key]` finds labels and nothing else.
  const copy: Record<string | number, unknown> = shape.kind === "list" ? [] : Object.create(null);
  for (const [name, raw, memberShape, slot] of membersOf(value, shape)) {
    const member = normalize(classify(raw, memberShape, slot), memberShape);
    if (member === MISTYPED) return MISTYPED;
    if (member !== undefined) copy[name] = member;
  }
  return copy;
}

/** The items of a list that a `shallow` check was given. */
export function itemsOf(list: unknown): readonly unknown[] {
  return Array.isArray(list) ? list : [];
}
