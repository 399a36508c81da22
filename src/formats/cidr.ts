import ipaddr from "ipaddr.js";
import { decimalAt, type Groups, readAddress } from "./ip-address.js";

/** 45 characters for the longest spelling of an address, and `/128`. */
const MAX_LENGTH = 49;
const GROUP_BITS = 16;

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

/** One group of an address, without the bits that come after `prefix`. */
function groupAt({ address }: Cidr, at: number, prefix: number): number {
  const bits = Math.min(Math.max(prefix - at * GROUP_BITS, 0), GROUP_BITS);
  return (address[at] as number) & ~(0xffff >> bits);
}

export function hasHostBits(cidr: Cidr): boolean {
  return cidr.address.some((group, at) => group !== groupAt(cidr, at, cidr.prefix));
}

/** Orders two ranges by family, and then by the bits that both prefixes hold. It is 0 exactly when they overlap. */
export function compareRanges(a: Cidr, b: Cidr): number {
  const prefix = Math.min(a.prefix, b.prefix);
  let order = a.address.length - b.address.length;
  for (let at = 0; order === 0 && at * GROUP_BITS < prefix; at++)
    order = groupAt(a, at, prefix) - groupAt(b, at, prefix);
  return order;
}

export function contains(outer: Cidr, inner: Cidr): boolean {
  return outer.prefix <= inner.prefix && compareRanges(outer, inner) === 0;
}

function addressText(groups: Readonly<Groups>): string {
  return `${ipaddr.fromByteArray(groups.flatMap((group) => [group >> 8, group & 0xff]))}`;
}

/** The two things that a CIDR with host bits could mean. */
export function readingsOf(cidr: Cidr): { network: string; host: string } {
  const { address, prefix } = cidr;
  return {
    network: `${addressText(address.map((_, at) => groupAt(cidr, at, prefix)))}/${prefix}`,
    host: `${addressText(address)}/${address.length * GROUP_BITS}`,
  };
}
