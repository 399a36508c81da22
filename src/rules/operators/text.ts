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
import { fixedValue, type Operator, operator } from "../expression/build.js";
import type { Expression } from "../expression/expression.js";
import { BOOLEAN, INTEGER, TEXT, TEXT_LIST } from "../schema/shape.js";

function test(name: string, celName: string, js: (text: string, part: string) => boolean): Operator {
  return operator({
    name,
    takes: [TEXT, TEXT],
    gives: BOOLEAN,
    js,
    cel: (text, part) => method(text, celName, part),
  });
}

export const startsWith: Operator = test("startsWith", "startsWith", (text, part) => text.startsWith(part));
export const endsWith: Operator = test("endsWith", "endsWith", (text, part) => text.endsWith(part));
export const includes: Operator = test("includes", "contains", (text, part) => text.includes(part));

function conversion(name: string, celName: string, js: (text: string) => string): Operator {
  return operator({ name, takes: [TEXT], gives: TEXT, js, cel: (text) => method(text, celName) });
}

// CEL changes the case of ASCII letters alone.
export const lowerCase: Operator = conversion("lowerCase", "lowerAscii", (text) =>
  text.replace(/[A-Z]+/g, (run) => run.toLowerCase()),
);
export const upperCase: Operator = conversion("upperCase", "upperAscii", (text) =>
  text.replace(/[a-z]+/g, (run) => run.toUpperCase()),
);
export const trim: Operator = conversion("trim", "trim", trimSpace);

/** An emoji is one, although JavaScript's `length` says two. */
const codePoints: Operator = operator({
  name: "size",
  takes: [TEXT],
  gives: INTEGER,
  js: (text: string) => text.replace(/[\u{10000}-\u{10ffff}]/gu, " ").length,
  cel: (text) => call("size", text),
});

export function size(text: Expression): Expression {
  return { ...codePoints(text), ifTooLarge: "FieldValueTooLong" };
}

export const concat: Operator = operator({
  name: "concat",
  takes: [TEXT, TEXT],
  gives: TEXT,
  js: (a: string, b: string) => a + b,
  cel: (a, b) => binary(a, "+", b),
});

export function celWithoutPrefix(text: Cel, prefix: Cel): Cel {
  return choose(method(text, "startsWith", prefix), method(text, "substring", call("size", prefix)), text);
}

export const withoutPrefix: Operator = operator({
  name: "withoutPrefix",
  takes: [TEXT, TEXT],
  gives: TEXT,
  js: (text: string, prefix: string) => (text.startsWith(prefix) ? text.slice(prefix.length) : text),
  cel: celWithoutPrefix,
});

const splitAt: Operator = operator({
  name: "split",
  takes: [TEXT, TEXT],
  gives: TEXT_LIST,
  js: (text: string, separator: string) => text.split(separator),
  cel: (text, separator) => method(text, "split", separator),
});

export function split(text: Expression, ...separator: readonly Expression[]): Expression {
  const parts = splitAt(text, ...separator);
  const usedBy = `${text.source}.split()`;
  if (fixedValue(separator[0] as Expression, usedBy) === "")
    throw new Error(`${usedBy} needs a separator that is not empty`);
  return parts;
}

/** For the patterns of this package, which are written to mean the same in JavaScript and in RE2. */
export function celMatches(text: Cel, pattern: RegExp): Cel {
  return method(text, "matches", literal(pattern.source.replaceAll("\\/", "/")));
}

/** Few enough digits for JavaScript to be exact. */
const DECIMAL = /^-?[0-9]{1,15}$/;

export const toInteger: Operator = operator({
  name: "toInteger",
  takes: [TEXT],
  gives: INTEGER,
  js: (text: string) => (DECIMAL.test(text) ? Number(text) : undefined),
  isDefined: (text) => celMatches(text, DECIMAL),
  cel: (text) => call("int", text),
});

export const toText: Operator = operator({
  name: "toText",
  takes: [{ kind: "scalar", types: ["string", "integer", "boolean"] }],
  gives: TEXT,
  js: String,
  cel: (value) => call("string", value),
});

function nameTest(name: string, format: NameFormat): Operator {
  return operator({
    name,
    takes: [TEXT],
    gives: BOOLEAN,
    js: (text: string) => hasFormat(text, format),
    cel: (text) =>
      and(binary(call("size", text), "<=", literal(format.maxLength)), celMatches(text, format.pattern)),
  });
}

export const isDnsLabel: Operator = nameTest("isDnsLabel", DNS_LABEL);
export const isDns1035Label: Operator = nameTest("isDns1035Label", DNS_1035_LABEL);
export const isDnsSubdomain: Operator = nameTest("isDnsSubdomain", DNS_SUBDOMAIN);
