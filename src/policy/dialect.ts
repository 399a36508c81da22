import { celString, isIdentifier } from "../cel/syntax.js";
import { type CelDialect, celZero, zeroIsSet } from "../cel/value.js";
import { itemOf, type Selector } from "../validator/selector.js";
import { isStringShape } from "../validator/shape.js";
import type { Variables } from "./variables.js";

const ROOTS: readonly string[] = ["object", "oldObject"];

/** An optional that is empty wherever the way to the field ends early. */
export function optionalField(base: string, { steps }: Selector): string {
  const select = ({ type, name }: Selector["steps"][number]): string =>
    type === "property" && isIdentifier(name) ? `.?${name}` : `[?${celString(name)}]`;
  return base + steps.map(select).join("");
}

export function zeroDefaulted(base: string, selector: Selector): string {
  if (selector.steps.length === 0) return base;
  const { shape } = selector;
  // A stored null survives `orValue`; `ofNonZeroValue` drops it.
  const zero =
    shape.kind === "scalar" && !isStringShape(shape) ? `dyn(${celZero(selector)})` : celZero(selector);
  const value = `optional.ofNonZeroValue(${optionalField(base, selector)}.orValue(${zero})).orValue(${zero})`;
  if (shape.kind !== "list" || shape.item.kind === "object") return value;
  return `${value}.map(one, one == null ? dyn(${celZero(itemOf(selector))}) : one)`;
}

/** A field of the object itself becomes a variable; a field of a list item is read in place. */
export function policyDialect(variables: Variables): CelDialect {
  function named(base: string, prefix: string, { steps }: Selector, expression: string): string {
    if (!ROOTS.includes(base)) return expression;
    const name = steps.at(-1)?.name.split("/").at(-1) ?? "";
    const suffix = steps.at(-1)?.type === "key" ? steps.at(-2)?.name.replace(/s$/, "") : "";
    return variables.share(`${base === "oldObject" ? "old" : ""} ${prefix} ${name} ${suffix}`, expression);
  }
  const value = (base: string, selector: Selector): string =>
    named(base, "", selector, zeroDefaulted(base, selector));
  return {
    value,
    isSet(base, selector) {
      if (zeroIsSet(selector)) {
        return named(base, "has", selector, `${optionalField(base, selector)}.orValue(dyn(null)) != null`);
      }
      return selector.shape.kind === "scalar"
        ? `${value(base, selector)} != ""`
        : `size(${value(base, selector)}) != 0`;
    },
  };
}
