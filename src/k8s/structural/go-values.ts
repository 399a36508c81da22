import { isSameJson } from "../../base/json/values.js";

/** Whether Go reads a number as an int64. The largest one is rounded up to 2^63 here. */
export function isInt64(value: unknown): value is number {
  return Number.isInteger(value) && Math.abs(value as number) <= 2 ** 63;
}

export function typeNameOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return isInt64(value) ? "integer" : typeof value;
}

/** The API server tolerates a rounding error of one part in a billion. */
function isNearlyWhole(value: number): boolean {
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return false;
  const whole = Math.round(value);
  return value === whole || Math.abs(value - whole) < 1e-9 * Math.abs(whole);
}

export function countsAsInteger(value: number): boolean {
  return isInt64(value) || isNearlyWhole(value);
}

/** If the value is an integer, the API server drops the fraction of the factor. */
export function isMultipleOf(factor: number, value: number): boolean {
  if (isInt64(value)) return value % Math.trunc(factor) === 0;
  return isNearlyWhole(factor < 1 ? (1 / factor) * value : value / factor);
}

/**
 * Tests `enum` as the API server does: it converts the value to each option's Go type.
 * A null never matches, even if it is listed.
 */
export function isAmong(options: readonly unknown[], value: unknown): boolean {
  if (value === null) return false;
  return options.some((option) => {
    if (typeof value !== "number") return isSameJson(option, value);
    if (typeof option === "string") return option.codePointAt(0) === value && [...option].length === 1;
    return option === (isInt64(option) ? Math.trunc(value) : value);
  });
}
