// Parses IP addresses as Go's netip does. It works by character for speed, since one object can hold half a million.

/** The 16-bit groups of an address: two for IPv4, and eight for IPv6. */
export type Groups = number[];

const IPV6_GROUPS = 8;
const DOT = ".".charCodeAt(0);
const COLON = ":".charCodeAt(0);
const DIGITS: Int8Array = Int8Array.from({ length: 128 }, (_, code) =>
  "0123456789abcdef".indexOf(String.fromCharCode(code).toLowerCase()),
);

/** Parses the text from `start` to `end`. Returns -1 unless that is one to four digits in the base. */
function numberAt(text: string, start: number, end: number, base: number): number {
  if (end <= start || end > start + 4) return -1;
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = DIGITS[text.charCodeAt(at)] ?? -1;
    if (digit < 0 || digit >= base) return -1;
    value = value * base + digit;
  }
  return value;
}

/** A leading zero is refused, since some programs read such a number as octal. */
export function decimalAt(text: string, start: number, end: number): number {
  return end > start + 1 && text[start] === "0" ? -1 : numberAt(text, start, end, 10);
}

/** The index of the first `separator` from `start` on, or `end` if there is none. */
function positionOf(separator: number, text: string, start: number, end: number): number {
  let at = start;
  while (at < end && text.charCodeAt(at) !== separator) at++;
  return at;
}

function readIPv4(text: string, start: number, end: number): Groups | undefined {
  let address = 0;
  let at = start;
  for (let left = 4; left > 0; left--) {
    const stop = left === 1 ? end : positionOf(DOT, text, at, end);
    const byte = decimalAt(text, at, stop);
    if (byte < 0 || byte > 255) return undefined;
    address = (address << 8) | byte;
    at = stop + 1;
  }
  return [address >>> 16, address & 0xffff];
}

/** `::` stands for the zero groups that are missing at `gap`, and for at least one. */
function withGapFilled(groups: Groups, count: number, gap: number | undefined): Groups | undefined {
  if (gap === undefined) return count === IPV6_GROUPS ? groups : undefined;
  if (count >= IPV6_GROUPS) return undefined;
  for (let at = count - 1; at >= gap; at--) {
    groups[at + IPV6_GROUPS - count] = groups[at] as number;
    groups[at] = 0;
  }
  return groups;
}

function readIPv6(text: string, end: number): Groups | undefined {
  const groups = [0, 0, 0, 0, 0, 0, 0, 0];
  let gap = text.startsWith("::") ? 0 : undefined;
  let count = 0;
  let at = gap === undefined ? 0 : 2;
  while (at < end && count < IPV6_GROUPS) {
    const stop = positionOf(COLON, text, at, end);
    const group = numberAt(text, at, stop, 16);
    if (group < 0) {
      // The last two groups may be written as an IPv4 address.
      const tail = readIPv4(text, at, end);
      return tail && withGapFilled(groups.toSpliced(count, 2, ...tail), count + 2, gap);
    }
    groups[count++] = group;
    const opensGap = gap === undefined && text.startsWith("::", stop);
    if (opensGap) gap = count;
    else if (stop === end - 1) return undefined;
    at = stop + (opensGap ? 2 : 1);
  }
  return at < end ? undefined : withGapFilled(groups, count, gap);
}

function isMappedIPv4(groups: Groups): boolean {
  return groups[5] === 0xffff && groups.findIndex((group) => group !== 0) === 5;
}

/**
 * Parses `text` up to `end`.
 * As in an API server's CEL, a zone and a mapped address such as `::ffff:1.2.3.4` are refused.
 */
export function readAddress(text: string, end: number): Groups | undefined {
  if (positionOf(COLON, text, 0, end) === end) return readIPv4(text, 0, end);
  const groups = readIPv6(text, end);
  return groups && !isMappedIPv4(groups) ? groups : undefined;
}

export function addressText(groups: Readonly<Groups>): string {
  if (groups.length < IPV6_GROUPS) return groups.flatMap((group) => [group >> 8, group & 0xff]).join(".");
  // A URL gives an IPv6 address its shortest spelling.
  return new URL(`http://[${groups.map((group) => group.toString(16)).join(":")}]`).hostname.slice(1, -1);
}
