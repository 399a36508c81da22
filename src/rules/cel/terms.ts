import { and, choose, equal, isTrue, not, TRUE } from "../../base/cel/logic.js";
import { type Cel, call, doubleLiteral, list, literal, node } from "../../base/cel/tree.js";
import { zeroValue } from "../schema/classify.js";
import type { Shape } from "../schema/shape.js";
import { hasOnly, type Type } from "../tree/type.js";

/** A value in CEL. `value` may be an error unless `isPresent` is true. */
export interface Term {
  readonly isPresent: Cel;
  readonly value: Cel;
  /** One expression that can be compared whether or not the value is present. */
  readonly comparable?: Cel | undefined;
  /** For a field that can be read in one go: its value, or else `fallback`. A stored `null` may come out too. */
  readonly or?: ((fallback: Cel) => Cel) | undefined;
  /** No `null` comes out of `or`. */
  readonly isNeverNull?: boolean;
  /** Takes the place of `other == value`, for two values that are present. */
  readonly equals?: ((other: Cel) => Cel) | undefined;
}

export function alwaysPresent(value: Cel): Term {
  return { isPresent: TRUE, value };
}

/** CEL checks types, so both sides of a comparison or a choice must be given the type that holds them both. */
export function celAs(value: Cel, from: Type, to: Type): Cel {
  if (to.kind !== "scalar") return value;
  if (to.types.length > 1)
    return from.kind === "scalar" && from.types.length === 1 ? call("dyn", value) : value;
  return hasOnly(to, "number") && !hasOnly(from, "number") ? celDouble(value) : value;
}

export function celDouble(value: Cel): Cel {
  return value.form === "literal" ? doubleLiteral(Number(value.name)) : call("double", value);
}

export function celZero(shape: Shape): Cel {
  if (shape.kind !== "scalar") return shape.kind === "list" ? list() : node("literal", "{}");
  const zero = literal(zeroValue(shape) as string | number | boolean);
  return shape.types.length > 1 ? call("dyn", zero) : hasOnly(shape, "number") ? celDouble(zero) : zero;
}

export function valueOr({ isPresent, value, or, isNeverNull }: Term, fallback: Cel): Cel {
  return or && isNeverNull ? or(fallback) : choose(isPresent, value, fallback);
}

/** Whether both values are absent, or both are present and equal. */
export function sameTerms(a: Term, b: Term): Cel {
  if (a.comparable && b.comparable) return equal(a.comparable, b.comparable);
  const sameValues = b.equals?.(a.value) ?? equal(a.value, b.value);
  if (isTrue(a.isPresent)) return and(b.isPresent, sameValues);
  return choose(a.isPresent, and(b.isPresent, sameValues), not(b.isPresent));
}
