import { isIPv6 } from "node:net";
import ipaddr from "ipaddr.js";

const ZERO = "0".charCodeAt(0);
const OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";
const IPV4_CIDR = new RegExp(`^${OCTET}\\.${OCTET}\\.${OCTET}\\.${OCTET}/(?:3[0-2]|[12]?[0-9])$`);
/** Bounded, so that no long string reaches a parser. 45 characters is the longest spelling. */
const IPV6_CIDR = /^([0-9a-fA-F:.]{2,45})\/(12[0-8]|1[01][0-9]|[1-9]?[0-9])$/;

export interface Cidr {
  readonly text: string;
  /** Its place in the list that it came from. */
  readonly index: number;
  /** Numbers for IPv4 and bigints for IPv6; `<` compares the two. */
  readonly first: number | bigint;
  readonly last: number | bigint;
  readonly hasHostBits: boolean;
}

function digitsOf(groups: string): string {
  let digits = "";
  for (const group of groups === "" ? [] : groups.split(":")) {
    if (!group.includes(".")) digits += group.padStart(4, "0");
    else for (const octet of group.split(".")) digits += Number(octet).toString(16).padStart(2, "0");
  }
  return digits;
}

/** The 32 hexadecimal digits of a valid address. ipaddr.js takes five times as long, and misreads `::10.0.0.0`. */
function ipv6Digits(address: string): string {
  const [head = "", tail = ""] = address.split("::").map(digitsOf);
  return head + tail.padStart(32 - head.length, "0");
}

const IPV4_MAPPED = /^0{20}ffff/i;
const HOST_MASKS: readonly bigint[] = Array.from(
  { length: 129 },
  (_, prefix) => (1n << BigInt(128 - prefix)) - 1n,
);

/** What CEL's `isCIDR` says in a Kubernetes API server. */
export function isCidr(text: string): boolean {
  if (IPV4_CIDR.test(text)) return true;
  const [, address = ""] = IPV6_CIDR.exec(text) ?? [];
  return isIPv6(address) && !(/ffff/i.test(address) && IPV4_MAPPED.test(ipv6Digits(address)));
}

/** Reads a valid one digit by digit: a match's substrings would be most of a long list's garbage. */
function parseIPv4Cidr(text: string, index: number): Cidr {
  let address = 0;
  let part = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    // "." and "/" come before the digits.
    if (digit < 0) address = address * 256 + part;
    part = digit < 0 ? 0 : part * 10 + digit;
  }
  const size = 2 ** (32 - part);
  const first = address - (address % size);
  return { text, index, first, last: first + size - 1, hasHostBits: first !== address };
}

export function parseCidr(text: string, index = 0): Cidr | undefined {
  if (IPV4_CIDR.test(text)) return parseIPv4Cidr(text, index);
  if (!isCidr(text)) return undefined;
  const [written = "", prefix] = text.split("/");
  // The leading 1 numbers IPv6 after all of IPv4, so that ranges of different families never meet.
  const address = BigInt(`0x1${ipv6Digits(written)}`);
  const hostMask = HOST_MASKS[Number(prefix)] as bigint;
  const first = address & ~hostMask;
  return { text, index, first, last: first | hostMask, hasHostBits: first !== address };
}

/** What CEL's `isIP` accepts, as the range of that one address. */
export function parseAddress(text: string): Cidr | undefined {
  return parseCidr(`${text}/${text.includes(":") ? 128 : 32}`);
}

export function contains(outer: Cidr, inner: Cidr): boolean {
  return outer.first <= inner.first && inner.last <= outer.last;
}

/** The two things that a CIDR with host bits could mean. */
export function readingsOf({ text }: Cidr): { network: string; host: string } {
  const [address = "", prefix] = text.split("/");
  const bytes = address.includes(":")
    ? [...Buffer.from(ipv6Digits(address), "hex")]
    : address.split(".").map(Number);
  const masked = bytes.map(
    (byte, at) => byte & (0xff00 >> Math.min(Math.max(Number(prefix) - at * 8, 0), 8)),
  );
  return {
    network: `${ipaddr.fromByteArray(masked)}/${prefix}`,
    host: `${ipaddr.fromByteArray(bytes)}/${bytes.length * 8}`,
  };
}
