import { memoizedByText } from "../memoized.js";

/** Exactly `digits` × 10^`exponent`. The exponent is never multiplied out, so that `1e999999999` is cheap. */
export interface Quantity {
  readonly digits: bigint;
  readonly exponent: number;
}

const SYNTAX = /^([-+]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|[eE]([-+]?\d+)|([numkMGTPE]?))$/;
const PREFIXES: readonly string[] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const NANO = -9;
const MAX_BINARY: Quantity = { digits: 2n ** 63n - 1n, exponent: 0 };

/**
 * Estimates the power of ten of the first digit, to within one.
 * It counts in hexadecimal, because decimal is slow for long numbers.
 */
function magnitude({ digits, exponent }: Quantity): number {
  return digits.toString(16).length * Math.log10(16) + exponent;
}

export function compareQuantities(a: Quantity, b: Quantity): number {
  if (a.exponent === b.exponent) return a.digits === b.digits ? 0 : a.digits < b.digits ? -1 : 1;
  const [signA, signB] = [Math.sign(Number(a.digits)), Math.sign(Number(b.digits))];
  if (signA !== signB || signA === 0) return signA - signB;
  const gap = a.exponent - b.exponent;
  const lead = Math.abs(gap) > 64 ? magnitude(a) - magnitude(b) : 0;
  if (Math.abs(lead) > 4) return signA * lead;
  return Number(a.digits * 10n ** BigInt(Math.max(gap, 0)) - b.digits * 10n ** BigInt(Math.max(-gap, 0)));
}

/** Kubernetes keeps nine decimal places, and rounds away from zero. */
function roundedUp(size: Quantity): Quantity {
  if (size.exponent >= NANO || size.digits === 0n) return size;
  if (magnitude(size) < NANO) return { digits: 1n, exponent: NANO };
  const divisor = 10n ** BigInt(NANO - size.exponent);
  return { digits: (size.digits + divisor - 1n) / divisor, exponent: NANO };
}

/** Go reads the exponent as 64 bits, and keeps 32 of them. */
function exponentOf(written: string): number | undefined {
  const value = BigInt(written);
  return BigInt.asIntN(64, value) === value ? Number(BigInt.asIntN(32, value)) : undefined;
}

function parse(text: string): Quantity | undefined {
  const match = text === "" ? null : SYNTAX.exec(text);
  if (match === null) return undefined;
  const [, sign, whole = "", fraction = "", binary, power, prefix = ""] = match;
  const exponent = power === undefined ? 3 * PREFIXES.indexOf(prefix) + NANO : exponentOf(power);
  const bits = binary === undefined ? 0 : 10 * ("KMGTPE".indexOf(binary) + 1);
  // Kubernetes reads a suffix with no digits, such as `Mi`, as zero, but only in the range of its fast parser.
  if (exponent === undefined || (whole + fraction === "" && (bits > 40 || exponent < NANO))) return undefined;

  const size = roundedUp({
    digits: BigInt(whole + fraction) << BigInt(bits),
    exponent: exponent - fraction.length,
  });
  const capped = bits > 0 && compareQuantities(size, MAX_BINARY) > 0 ? MAX_BINARY : size;
  return sign === "-" ? { ...capped, digits: -capped.digits } : capped;
}

/** What CEL's `isQuantity` accepts, with the value that `quantity` gives it. Big integers are slow to make, so it is remembered. */
export const parseQuantity: (text: string) => Quantity | undefined = memoizedByText(12, parse);
