import { or } from "../../base/cel/logic.js";
import { call, method } from "../../base/cel/tree.js";
import {
  type Cidr,
  contains,
  isCidr,
  isIPv6,
  overlap,
  parseAddress,
  parseCidr,
} from "../../base/formats/cidr.js";
import { BOOLEAN, INTEGER, TEXT } from "../schema/shape.js";
import type { CallOperator, Row } from "../tree/operator.js";
import type { ParsedType } from "../tree/type.js";
import { strict } from "./strict.js";

const ADDRESS: ParsedType = { kind: "address" };
const RANGE: ParsedType = { kind: "range" };

export const IS_CIDR: CallOperator = strict({
  name: "isCidr",
  takes: [TEXT],
  gives: BOOLEAN,
  js: isCidr,
  cel: (text) => call("isCIDR", text),
});

export const IP_ADDRESS: CallOperator = strict({
  name: "ipAddress",
  isStandalone: true,
  takes: [TEXT],
  gives: ADDRESS,
  js: parseAddress,
  isDefined: (text) => call("isIP", text),
  cel: (text) => call("ip", text),
});

export const IP_RANGE: CallOperator = strict({
  name: "ipRange",
  isStandalone: true,
  takes: [TEXT],
  gives: RANGE,
  js: (text: string) => parseCidr(text),
  isDefined: (text) => call("isCIDR", text),
  cel: (text) => call("cidr", text),
});

/** Two CIDRs either nest or are disjoint, so one address of each tells. That costs CEL less than `containsCIDR`. */
export const OVERLAPS: CallOperator = strict({
  name: "overlaps",
  takes: [RANGE, RANGE],
  parser: IP_RANGE,
  gives: BOOLEAN,
  js: overlap,
  cel: (a, b) => or(method(a, "containsIP", method(b, "ip")), method(b, "containsIP", method(a, "ip"))),
});

const familyOf = (cidr: Cidr): number => (isIPv6(cidr) ? 6 : 4);

export const NETWORK: readonly Row[] = [
  IS_CIDR,
  IP_ADDRESS,
  IP_RANGE,
  OVERLAPS,
  strict({
    name: "isIp",
    takes: [TEXT],
    gives: BOOLEAN,
    js: (text: string) => parseAddress(text) !== undefined,
    cel: (text) => call("isIP", text),
  }),
  strict({
    name: "within",
    takes: [ADDRESS, RANGE],
    parser: IP_RANGE,
    gives: BOOLEAN,
    js: (address: Cidr, range: Cidr) => contains(range, address),
    cel: (address, range) => method(range, "containsIP", address),
  }),
  strict({
    name: "within",
    takes: [RANGE, RANGE],
    parser: IP_RANGE,
    gives: BOOLEAN,
    js: (inner: Cidr, outer: Cidr) => contains(outer, inner),
    cel: (inner, outer) => method(outer, "containsCIDR", inner),
  }),
  strict({
    name: "family",
    takes: [ADDRESS],
    gives: INTEGER,
    js: familyOf,
    cel: (address) => method(address, "family"),
  }),
  strict({
    name: "family",
    takes: [RANGE],
    gives: INTEGER,
    js: familyOf,
    cel: (range) => method(method(range, "ip"), "family"),
  }),
  strict({
    name: "prefixLength",
    takes: [RANGE],
    gives: INTEGER,
    js: ({ prefix }: Cidr) => prefix,
    cel: (range) => method(range, "prefixLength"),
  }),
];
