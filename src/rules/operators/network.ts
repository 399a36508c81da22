import { or } from "../../base/cel/logic.js";
import { call, method } from "../../base/cel/tree.js";
import {
  type Cidr,
  contains,
  isCidr as isCidrText,
  isIPv6,
  overlap,
  parseAddress,
  parseCidr,
} from "../../base/formats/cidr.js";
import { type Operator, operator } from "../expression/build.js";
import type { ParsedType } from "../expression/type.js";
import { BOOLEAN, INTEGER, TEXT } from "../schema/shape.js";

const ADDRESS: ParsedType = { kind: "address" };
const RANGE: ParsedType = { kind: "range" };

export const isIp: Operator = operator({
  name: "isIp",
  takes: [TEXT],
  gives: BOOLEAN,
  js: (text: string) => parseAddress(text) !== undefined,
  cel: (text) => call("isIP", text),
});

export const isCidr: Operator = operator({
  name: "isCidr",
  takes: [TEXT],
  gives: BOOLEAN,
  js: isCidrText,
  cel: (text) => call("isCIDR", text),
});

export const ipAddress: Operator = operator({
  name: "ipAddress",
  isMethod: false,
  takes: [TEXT],
  gives: ADDRESS,
  js: parseAddress,
  isDefined: (text) => call("isIP", text),
  cel: (text) => call("ip", text),
});

export const ipRange: Operator = operator({
  name: "ipRange",
  isMethod: false,
  takes: [TEXT],
  gives: RANGE,
  js: (text: string) => parseCidr(text),
  isDefined: (text) => call("isCIDR", text),
  cel: (text) => call("cidr", text),
});

export const addressWithin: Operator = operator({
  name: "within",
  takes: [ADDRESS, RANGE],
  gives: BOOLEAN,
  js: (address: Cidr, range: Cidr) => contains(range, address),
  cel: (address, range) => method(range, "containsIP", address),
});

export const rangeWithin: Operator = operator({
  name: "within",
  takes: [RANGE, RANGE],
  gives: BOOLEAN,
  js: (inner: Cidr, outer: Cidr) => contains(outer, inner),
  cel: (inner, outer) => method(outer, "containsCIDR", inner),
});

/** Two CIDRs either nest or are disjoint, so one address of each tells. That costs CEL less than `containsCIDR`. */
export const overlaps: Operator = operator({
  name: "overlaps",
  takes: [RANGE, RANGE],
  gives: BOOLEAN,
  js: overlap,
  cel: (a, b) => or(method(a, "containsIP", method(b, "ip")), method(b, "containsIP", method(a, "ip"))),
});

const familyOf = (cidr: Cidr): number => (isIPv6(cidr) ? 6 : 4);

export const addressFamily: Operator = operator({
  name: "family",
  takes: [ADDRESS],
  gives: INTEGER,
  js: familyOf,
  cel: (address) => method(address, "family"),
});

export const rangeFamily: Operator = operator({
  name: "family",
  takes: [RANGE],
  gives: INTEGER,
  js: familyOf,
  cel: (range) => method(method(range, "ip"), "family"),
});

export const prefixLength: Operator = operator({
  name: "prefixLength",
  takes: [RANGE],
  gives: INTEGER,
  js: ({ prefix }: Cidr) => prefix,
  cel: (range) => method(range, "prefixLength"),
});
