import type { ScalarType, Shape } from "../schema/shape.js";

/** What a text can be read as. */
export interface ParsedType {
  readonly kind: "quantity" | "duration" | "version" | "address" | "range" | "pattern";
  /** What a quantity is multiplied by, in thousandths. CEL cannot divide one, so a comparison multiplies both sides. */
  readonly thousandths?: number;
  /** For a quantity that a parameter has multiplied. CEL cannot do that to a quantity, so there it is a double. */
  readonly isScaled?: boolean;
}

export type Type = Shape | ParsedType;

const NAMES: Readonly<Record<ScalarType | Exclude<Type["kind"], "scalar">, string>> = {
  string: "a string",
  integer: "an integer",
  number: "a number",
  boolean: "a boolean",
  object: "an object",
  list: "a list",
  map: "a map",
  quantity: "a quantity",
  duration: "a duration",
  version: "a semantic version",
  address: "an IP address",
  range: "an IP range",
  pattern: "a pattern in RE2's syntax",
};

export function typeName(type: Type): string {
  return type.kind === "scalar" ? type.types.map((one) => NAMES[one]).join(" or ") : NAMES[type.kind];
}

/** Whether every value of `type` is one of `wanted`. Containers are told apart by their kind alone. */
export function isAssignable(type: Type, wanted: Type): boolean {
  if (type.kind !== "scalar" || wanted.kind !== "scalar") return type.kind === wanted.kind;
  return type.types.every(
    (one) => wanted.types.includes(one) || (one === "integer" && wanted.types.includes("number")),
  );
}

export function hasOnly(type: Type, scalar: ScalarType): boolean {
  return type.kind === "scalar" && type.types.every((one) => one === scalar);
}

export function isScalar({ kind }: Type): boolean {
  return kind === "scalar";
}

export function isCollection({ kind }: Type): boolean {
  return kind === "list" || kind === "map";
}

/** A list of strings, numbers or booleans. */
export function isPlainList(type: Type): boolean {
  return type.kind === "list" && isScalar(type.item);
}

/** Whether a schema can give a field this type, which it cannot for a parsed value. */
export function isShape(type: Type): type is Shape {
  return isScalar(type) || isCollection(type) || type.kind === "object";
}
