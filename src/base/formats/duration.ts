const NANOSECONDS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  us: 1_000n,
  µs: 1_000n,
  μs: 1_000n,
  ms: 1_000_000n,
  s: 1_000_000_000n,
  m: 60_000_000_000n,
  h: 3_600_000_000_000n,
};

const part = (digits: number, unit: string): string => `\\d{0,${digits}}([.]\\d*)?${unit}`;

/**
 * A duration must match both patterns. The first is Go's syntax. The second keeps the sum below Go's 292 years, since CEL
 * has no `isDuration` and cannot recover from an overflow.
 */
export const DURATION_PATTERNS: readonly RegExp[] = [
  /^[-+]?(0|((\d+([.]\d*)?|[.]\d+)([nuµμm]?s|m|h)){1,6})$/,
  new RegExp(
    `^[-+]?(${part(6, "h")})?(${part(5, "h")}|${part(7, "m")}|${part(9, "s")}|${part(12, "ms")}|${part(15, "[uµμ]s")}|${part(18, "ns")}){0,5}0?$`,
  ),
];

/**
 * Converts a fraction to nanoseconds as Go does: it keeps the digits that fit 63 bits, and multiplies in
 * floating point.
 */
function fractionOf(digits: string, unit: bigint): bigint {
  let [value, scale] = [0n, 1];
  for (const digit of digits) {
    const next = value * 10n + BigInt(digit);
    if (next > 2n ** 63n) break;
    [value, scale] = [next, scale * 10];
  }
  return BigInt(Math.trunc(Number(value) * (Number(unit) / scale)));
}

/** The nanoseconds of a Go duration, such as `1h30m`. */
export function parseDuration(text: string): bigint | undefined {
  if (!DURATION_PATTERNS.every((pattern) => pattern.test(text))) return undefined;
  let total = 0n;
  for (const [, whole = "", fraction = "", name = ""] of text.matchAll(/(\d*)(?:[.](\d*))?([a-zµμ]+)/g)) {
    const unit = NANOSECONDS[name] as bigint;
    total += BigInt(whole) * unit + fractionOf(fraction, unit);
  }
  return text.startsWith("-") ? -total : total;
}
