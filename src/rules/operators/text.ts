import { and, choose } from "../../base/cel/logic.js";
import { binary, type Cel, call, literal, method } from "../../base/cel/tree.js";
import {
  DNS_1035_LABEL,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  hasFormat,
  type NameFormat,
} from "../../base/formats/dns-name.js";
import { trimSpace } from "../../base/formats/space.js";
import { operandOf } from "../language/arguments.js";
import { BOOLEAN, INTEGER, TEXT, TEXT_LIST } from "../schema/shape.js";
import { apply } from "../tree/build.js";
import type { CallOperator, Row } from "../tree/operator.js";
import { isScalar } from "../tree/type.js";
import { MATCHES } from "./pattern.js";
import { fixedValue, strict } from "./strict.js";

/** Few enough digits for JavaScript to be exact. */
const DECIMAL = /^-?[0-9]{1,15}$/;

/** For the patterns of this package, which are written to mean the same in JavaScript and in RE2. */
export function celMatches(text: Cel, pattern: RegExp): Cel {
  return method(text, "matches", literal(pattern.source.replaceAll("\\/", "/")));
}

export function celFind(text: Cel, pattern: string): Cel {
  return method(text, "find", literal(pattern));
}

/** CEL changes the case of ASCII letters alone. */
export function lowerAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (run) => run.toLowerCase());
}

export function celWithoutPrefix(text: Cel, prefix: Cel): Cel {
  return choose(method(text, "startsWith", prefix), method(text, "substring", call("size", prefix)), text);
}

function test(name: string, celName: string, js: (text: string, part: string) => boolean): Row {
  const cel = (text: Cel, part: Cel): Cel => method(text, celName, part);
  return strict({ name, takes: [TEXT, TEXT], gives: BOOLEAN, js, cel });
}

function conversion(name: string, celName: string, js: (text: string) => string): CallOperator {
  return strict({ name, takes: [TEXT], gives: TEXT, js, cel: (text) => method(text, celName) });
}

function nameTest(name: string, format: NameFormat): CallOperator {
  return strict({
    name,
    takes: [TEXT],
    gives: BOOLEAN,
    js: (text: string) => hasFormat(text, format),
    cel: (text) =>
      and(binary(call("size", text), "<=", literal(format.maxLength)), celMatches(text, format.pattern)),
  });
}

export const LOWER_CASE: CallOperator = conversion("lowerCase", "lowerAscii", lowerAscii);
export const IS_DNS_LABEL: CallOperator = nameTest("isDnsLabel", DNS_LABEL);
export const IS_DNS_SUBDOMAIN: CallOperator = nameTest("isDnsSubdomain", DNS_SUBDOMAIN);

const SPLIT: CallOperator = {
  ...strict({
    name: "split",
    takes: [TEXT, TEXT],
    gives: TEXT_LIST,
    js: (text: string, separator: string) => text.split(separator),
    cel: (text, separator) => method(text, "split", separator),
  }),
  build(text, given, usedBy) {
    const separator = operandOf(given, usedBy);
    if (fixedValue(separator, usedBy) === "")
      throw new Error(`${usedBy} needs a separator that is not empty`);
    return apply(SPLIT, text, separator);
  },
};

/** Both arguments are fixed, so that no object can make the result many times its own size. */
const REPLACE: CallOperator = {
  ...strict({
    name: "replace",
    takes: [TEXT, TEXT, TEXT],
    gives: TEXT,
    js: (text: string, part: string, replacement: string) =>
      text.includes(part) ? text.replaceAll(part, () => replacement) : text,
    cel: (text, part, replacement) => method(text, "replace", part, replacement),
  }),
  build(text, first, usedBy, second) {
    const [part, replacement] = [operandOf(first, usedBy), operandOf(second, usedBy)];
    fixedValue(replacement, usedBy);
    if (fixedValue(part, usedBy) === "") throw new Error(`${usedBy} cannot replace an empty text`);
    return apply(REPLACE, text, part, replacement);
  },
};

export const TEXTS: readonly Row[] = [
  test("startsWith", "startsWith", (text, part) => text.startsWith(part)),
  test("endsWith", "endsWith", (text, part) => text.endsWith(part)),
  test("includes", "contains", (text, part) => text.includes(part)),
  MATCHES,
  IS_DNS_LABEL,
  IS_DNS_SUBDOMAIN,
  nameTest("isDns1035Label", DNS_1035_LABEL),
  LOWER_CASE,
  conversion("upperCase", "upperAscii", (text) => text.replace(/[a-z]+/g, (run) => run.toUpperCase())),
  conversion("trim", "trim", trimSpace),
  SPLIT,
  REPLACE,
  strict({
    name: "byteSize",
    takes: [TEXT],
    gives: INTEGER,
    js: (text: string) => Buffer.byteLength(text),
    cel: (text) => call("size", call("bytes", text)),
  }),
  strict({
    name: "size",
    takes: [TEXT],
    gives: INTEGER,
    // An emoji is one, although JavaScript's `length` says two.
    js: (text: string) => text.replace(/[\u{10000}-\u{10ffff}]/gu, " ").length,
    cel: (text) => call("size", text),
  }),
  strict({
    name: "concat",
    takes: [TEXT, TEXT],
    gives: TEXT,
    js: (a: string, b: string) => a + b,
    cel: (a, b) => binary(a, "+", b),
  }),
  strict({
    name: "withoutPrefix",
    takes: [TEXT, TEXT],
    gives: TEXT,
    js: (text: string, prefix: string) => (text.startsWith(prefix) ? text.slice(prefix.length) : text),
    cel: celWithoutPrefix,
  }),
  strict({
    name: "withoutSuffix",
    takes: [TEXT, TEXT],
    gives: TEXT,
    js: (text: string, suffix: string) =>
      text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
    cel: (text, suffix) =>
      choose(
        method(text, "endsWith", suffix),
        method(text, "substring", literal(0), binary(call("size", text), "-", call("size", suffix))),
        text,
      ),
  }),
  strict({
    name: "toInteger",
    takes: [TEXT],
    gives: INTEGER,
    js: (text: string) => (DECIMAL.test(text) ? Number(text) : undefined),
    isDefined: (text) => celMatches(text, DECIMAL),
    cel: (text) => call("int", text),
  }),
  strict({
    name: "toText",
    methodOf: isScalar,
    takes: [{ kind: "scalar", types: ["string", "integer", "boolean"] }],
    gives: TEXT,
    js: String,
    cel: (value) => call("string", value),
  }),
];
