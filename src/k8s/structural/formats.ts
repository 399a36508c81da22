import type { JsonObject } from "../../base/json/values.js";
import { isEmail, isHostname, isIpv4, isIpv6, isMac, isRequestUri, isSloppyCidr } from "./network-formats.js";
import { isDate, isDateTime, isDuration } from "./time-formats.js";

type Format = RegExp | ((text: string) => boolean);

function uuid(version: string, variant: string): RegExp {
  const hex = "[\\da-f]";
  return new RegExp(`^${hex}{8}-?${hex}{4}-?${version}${hex}{3}-?${variant}${hex}{3}-?${hex}{12}$`, "i");
}

function sumOf(digits: string, weigh: (digit: number, fromEnd: number) => number): number {
  return [...digits]
    .reverse()
    .reduce((sum, sign, at) => sum + weigh(sign === "X" ? 10 : Number(sign), at), 0);
}

const ISBN_SEPARATORS = /[- \t\n\f\r]/g;

function isIsbn10(text: string): boolean {
  const digits = text.replace(ISBN_SEPARATORS, "");
  return /^\d{9}[\dX]$/.test(digits) && sumOf(digits, (digit, at) => digit * (at + 1)) % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = text.replace(ISBN_SEPARATORS, "");
  return /^\d{13}$/.test(digits) && sumOf(digits, (digit, at) => digit * (at % 2 ? 3 : 1)) % 10 === 0;
}

const CARD_ISSUERS: ReadonlyMap<number, RegExp> = new Map([
  [13, /^4/],
  [14, /^3(0[0-5]|[68])/],
  [15, /^(3[47]|2131|1800)/],
  [16, /^(4|5[1-5]|6011|65|35)/],
]);

function isCreditCard(text: string): boolean {
  const digits = text.replace(/\D/g, "");
  if (!CARD_ISSUERS.get(digits.length)?.test(digits)) return false;
  return sumOf(digits, (digit, at) => (at % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit)) % 10 === 0;
}

const CHANNEL = String.raw`[ \t\n\f\r]*(25[0-5]|(2[0-4]|1\d|[1-9])?\d)[ \t\n\f\r]*`;

/** The formats of strings that every API server checks, by their names without hyphens. */
export const FORMATS: Readonly<Record<string, Format>> = {
  bsonobjectid: /^[\da-f]{24}$/i,
  byte: (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text),
  cidr: isSloppyCidr,
  creditcard: isCreditCard,
  date: isDate,
  datetime: isDateTime,
  duration: isDuration,
  email: isEmail,
  hexcolor: /^#?([\da-f]{3}){1,2}$/i,
  hostname: isHostname,
  ipv4: isIpv4,
  ipv6: isIpv6,
  isbn: (text) => isIsbn10(text) || isIsbn13(text),
  isbn10: isIsbn10,
  isbn13: isIsbn13,
  mac: isMac,
  password: () => true,
  rgbcolor: new RegExp(`^rgb\\(${CHANNEL},${CHANNEL},${CHANNEL}\\)$`),
  ssn: /^\d{3}[- ]\d\d[- ]\d{4}$/,
  uri: isRequestUri,
  uuid: uuid("[\\da-f]", "[\\da-f]"),
  uuid3: uuid("3", "[\\da-f]"),
  uuid4: uuid("4", "[89ab]"),
  uuid5: uuid("5", "[89ab]"),
};

/** The name in `FORMATS` of a schema's format. It is `undefined` for any other format, which the API server ignores. */
export function formatOf({ format }: JsonObject): string | undefined {
  const name = typeof format === "string" ? format.replaceAll("-", "") : "";
  return Object.hasOwn(FORMATS, name) ? name : undefined;
}

export function hasStringFormat(name: string, text: string): boolean {
  const format = FORMATS[name] as Format;
  return format instanceof RegExp ? format.test(text) : format(text);
}
