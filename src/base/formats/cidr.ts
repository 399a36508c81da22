import { addressText, decimalAt, type Groups, readAddress } from "./ip-address.js";

/** 45 characters for the longest spelling of an address, and `/128`. */
const MAX_LENGTH = 49;
const GROUP_BITS = 16;
/** The family counts as a bit before the first, so that ranges of different families never meet. */
const FAMILY_BIT = -1;

export interface Cidr {
  readonly text: string;
  /** Its place in the list that it came from. */
  readonly index: number;
  /** As it is written, with any host bits. */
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

/** What CEL's `isCIDR` says in a Kubernetes API server. */
export function isCidr(text: string): boolean {
  return parseCidr(text) !== undefined;
}

/** What CEL's `isIP` accepts, as the range of that one address. */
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

/** The first bit that both prefixes hold and that differs. Ranges that overlap have none. */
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
