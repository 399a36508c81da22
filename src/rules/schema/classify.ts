import { isObject } from "../../base/json/values.js";
import { isAny, isStringShape, type ScalarType, type Shape } from "./shape.js";

/** Where a value sits decides what "not set" means: `""` is set as a list item or a map's value. */
export type Position = "property" | "key" | "item";

/** Stands for a value whose type is not the schema's. */
export const MISTYPED: unique symbol = Symbol.for("fieldgate.mistyped");

export function isEmpty(value: unknown): boolean {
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
  if (shape.kind !== "scalar") return isObject(value) || isAny(shape);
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
 * The one definition of "absent" and "wrong type": gives `undefined`, `MISTYPED` or the value.
 * An empty value of another type, such as `{}` for a list, is absent. It does not look inside a container.
 */
export function classify(value: unknown, shape: Shape, position: Position): unknown {
  if (value === undefined || value === null) return position === "item" ? zeroValue(shape) : undefined;
  if (fits(value, shape)) return value;
  return position !== "item" && isEmpty(value) ? undefined : MISTYPED;
}

/** What a field reads as when `parent`, which should hold it, is no object. */
export function classifyOrphan(parent: unknown): unknown {
  return parent === undefined || isEmpty(parent) ? undefined : MISTYPED;
}

/** The one definition of "not set": whether an empty value of such a field counts as absent. */
export function emptyIsUnset(shape: Shape, position: Position): boolean {
  if (position === "item" || shape.emptyIsSet) return false;
  return (
    shape.kind !== "scalar" ||
    (shape.types.includes("string") && !(position === "key" && isStringShape(shape)))
  );
}

/** A classified value, or `undefined` if it is not set. */
export function setValue(value: unknown, shape: Shape, position: Position): unknown {
  return isEmpty(value) && emptyIsUnset(shape, position) ? undefined : value;
}
