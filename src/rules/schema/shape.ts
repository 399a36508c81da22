export type ScalarType = "string" | "integer" | "number" | "boolean";

export type Scalar = string | number | boolean;

/** What a schema says of a field: its type and, for a container, its members. */
export type Shape = ScalarShape | ObjectShape | ListShape | MapShape;

interface AnyShape {
  /** `{}`, `[]` or `""` counts as set in this field, as it does where the Go type has a pointer. */
  readonly emptyIsSet?: boolean;
}

export interface ScalarShape extends AnyShape {
  readonly kind: "scalar";
  readonly types: readonly ScalarType[];
}

export interface ObjectShape extends AnyShape {
  readonly kind: "object";
  readonly fields: ReadonlyMap<string, Shape>;
  /** Any JSON value fits. Rules treat it as an object with no known fields, which they can compare only whole. */
  readonly isAny?: boolean;
  /** Fields that a rule can name, but that are no part of the object when a rule reads it whole. */
  readonly namedOnly?: ReadonlyMap<string, Shape>;
}

export interface ListShape extends AnyShape {
  readonly kind: "list";
  readonly item: Shape;
  /** The fields of an item by which old and new items pair. With none, they pair by value. */
  readonly keys: readonly string[];
  /** The API server refuses an item without its key, so none ever has to pair by value. */
  readonly keysAreRequired?: boolean;
}

export interface MapShape extends AnyShape {
  readonly kind: "map";
  readonly item: Shape;
}

export const TEXT: ScalarShape = { kind: "scalar", types: ["string"] };
export const INTEGER: ScalarShape = { kind: "scalar", types: ["integer"] };
export const NUMBER: ScalarShape = { kind: "scalar", types: ["number"] };
export const BOOLEAN: ScalarShape = { kind: "scalar", types: ["boolean"] };
export const ANY_SCALAR: ScalarShape = { kind: "scalar", types: ["string", "number", "boolean"] };
export const TEXT_LIST: ListShape = { kind: "list", item: TEXT, keys: [] };

export const ANY: ObjectShape = { kind: "object", fields: new Map(), isAny: true, emptyIsSet: true };

export function isAny(shape: Shape): boolean {
  return shape.kind === "object" && shape.isAny === true;
}

export function objectShape(fields: Readonly<Record<string, Shape>>): ObjectShape {
  return { kind: "object", fields: new Map(Object.entries(fields)) };
}

export function isStringShape(shape: Shape): boolean {
  return shape.kind === "scalar" && shape.types.every((type) => type === "string");
}
