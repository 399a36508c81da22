import { isIPv4, isIPv6 } from "node:net";
import ipaddr from "ipaddr.js";

/** Bounded, so that no long string reaches a parser. 45 characters is the longest IPv6 spelling. */
const CIDR = /^([0-9a-fA-F:.]{2,45})\/(0|[1-9][0-9]{0,2})$/;

/** IPv6 is numbered after all of IPv4, so that ranges of different families never meet. */
const IPV6_START = 1n << 128n;

export interface Cidr {
  readonly text: string;
  readonly first: bigint;
  readonly last: bigint;
  readonly hasHostBits: boolean;
}

function parseIPv6(address: string): ipaddr.IPv6 {
  // ipaddr.js alone reads `::10.0.0.0` as `::ffff:10.0.0.0`.
  return ipaddr.IPv6.parse(address.replace(/^::(?=\d+\.)/, "0::"));
}

/** What CEL's `isCIDR` says in a Kubernetes API server. */
export function isCidr(text: string): boolean {
  const [, address, prefix] = CIDR.exec(text) ?? [];
  if (address === undefined) return false;
  if (isIPv4(address)) return Number(prefix) <= 32;
  return isIPv6(address) && Number(prefix) <= 128 && !parseIPv6(address).isIPv4MappedAddress();
}

function split(text: string): { bytes: number[]; prefix: number } {
  const [address = "", prefix] = text.split("/");
  const bytes = address.includes(":") ? parseIPv6(address).toByteArray() : address.split(".").map(Number);
  return { bytes, prefix: Number(prefix) };
}

export function parseCidr(text: string): Cidr | undefined {
  if (!isCidr(text)) return undefined;
  const { bytes, prefix } = split(text);
  const start = bytes.length === 16 ? IPV6_START : 0n;
  const address = start + bytes.reduce((number, byte) => (number << 8n) | BigInt(byte), 0n);
  const hostMask = (1n << BigInt(bytes.length * 8 - prefix)) - 1n;
  const first = address & ~hostMask;
  return { text, first, last: first | hostMask, hasHostBits: first !== address };
}

/** The two things that a CIDR with host bits could mean. */
export function readingsOf({ text }: Cidr): { network: string; host: string } {
  const { bytes, prefix } = split(text);
  const masked = bytes.map((byte, at) => byte & (0xff00 >> Math.min(Math.max(prefix - at * 8, 0), 8)));
  return {
    network: `${ipaddr.fromByteArray(masked)}/${prefix}`,
    host: `${ipaddr.fromByteArray(bytes)}/${bytes.length * 8}`,
  };
}
