import { and, choose, equal, isTrue, not } from "../../base/cel/logic.js";
import { type Cel, call, doubleLiteral, list, literal, node } from "../../base/cel/tree.js";
import { zeroValue } from "../schema/classify.js";
import type { Shape } from "../schema/shape.js";
import type { Term } from "./expression.js";
import { hasOnly, type Type } from "./type.js";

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

/** Both are absent, or both have one value. */
export function sameTerms(a: Term, b: Term): Cel {
  if (a.comparable && b.comparable) return equal(a.comparable, b.comparable);
  const sameValues = b.equals?.(a.value) ?? equal(a.value, b.value);
  if (isTrue(a.isPresent)) return and(b.isPresent, sameValues);
  return choose(a.isPresent, and(b.isPresent, sameValues), not(b.isPresent));
}
