import { addressText, decimalAt, type Groups, readAddress } from "./ip-address.js";

/** 45 characters for the longest spelling of an address, and `/128`. */
const MAX_LENGTH = 49;
const GROUP_BITS = 16;
/** The IP family is treated as a bit before the first, so that IPv4 and IPv6 ranges never overlap. */
const FAMILY_BIT = -1;

export interface Cidr {
  readonly text: string;
  /** The CIDR's index in the list that it came from. */
  readonly index: number;
  /** The address as it was written, including any host bits. */
  readonly address: Readonly<Groups>;
  readonly prefix: number;
}

export function parseCidr(text: string, index = 0): Cidr | undefined {
  const slash = text.length > MAX_LENGTH ? -1 : text.indexOf("/");
  const address = slash < 0 ? undefined : readAddress(text, slash);
  if (address === undefined) return undefined;
  const prefix = decimalAt(text, slash + 1, text.length);
  return prefix < 0 || prefix > address.length * GROUP_BITS ? undefined : { text, index, address, prefix };
}

/** Agrees with `isCIDR` in a Kubernetes API server's CEL. */
export function isCidr(text: string): boolean {
  return parseCidr(text) !== undefined;
}

/** Parses what CEL's `isIP` accepts, as a range that holds only that address. */
export function parseAddress(text: string): Cidr | undefined {
  return parseCidr(`${text}/${text.includes(":") ? 128 : 32}`);
}

/** The bits of an address's group that come after `prefix`. */
function hostMask(group: number, prefix: number): number {
  return 0xffff >> Math.min(Math.max(prefix - group * GROUP_BITS, 0), GROUP_BITS);
}

export function hasHostBits({ address, prefix }: Cidr): boolean {
  return address.some((group, at) => (group & hostMask(at, prefix)) !== 0);
}

export function isIPv6({ address }: Cidr): boolean {
  return address.length > 2;
}

export function bitAt(cidr: Cidr, bit: number): number {
  if (bit === FAMILY_BIT) return isIPv6(cidr) ? 1 : 0;
  return ((cidr.address[bit >> 4] as number) >> (15 - (bit % GROUP_BITS))) & 1;
}

/** The first bit, within both prefixes, at which the two ranges differ. It is `undefined` if they overlap. */
export function firstDifference(a: Cidr, b: Cidr): number | undefined {
  if (isIPv6(a) !== isIPv6(b)) return FAMILY_BIT;
  const prefix = Math.min(a.prefix, b.prefix);
  for (let at = 0; at * GROUP_BITS < prefix; at++) {
    const differing = ((a.address[at] as number) ^ (b.address[at] as number)) & ~hostMask(at, prefix);
    if (differing !== 0) return at * GROUP_BITS + Math.clz32(differing << GROUP_BITS);
  }
  return undefined;
}

export function overlap(a: Cidr, b: Cidr): boolean {
  return firstDifference(a, b) === undefined;
}

export function contains(outer: Cidr, inner: Cidr): boolean {
  return outer.prefix <= inner.prefix && overlap(outer, inner);
}

/** The two things that a CIDR with host bits could mean. */
export function readingsOf({ address, prefix }: Cidr): { network: string; host: string } {
  return {
    network: `${addressText(address.map((group, at) => group & ~hostMask(at, prefix)))}/${prefix}`,
    host: `${addressText(address)}/${address.length * GROUP_BITS}`,
  };
}
