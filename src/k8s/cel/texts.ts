// The functions on strings in which the library differs from Go, which counts code points, and Kubernetes' own for patterns.
import { memoizedByText } from "../../base/memoized.js";
import { messageOf } from "../../base/text/printing.js";
import { type Pattern, re2 } from "../structural/re2.js";
import { isLess } from "./collections.js";
import { callLibrary } from "./library.js";
import { type Overload, overload } from "./overload.js";
import { CannotRun, fail, List, type Value } from "./values.js";

const MAX_REMEMBERED_PATTERN = 4096;
const SPACE = /\p{White_Space}/u;

const patternOf = memoizedByText(MAX_REMEMBERED_PATTERN, (source): Pattern => {
  try {
    return re2(source);
  } catch (error) {
    return fail(messageOf(error));
  }
});

function substring(text: string, start: bigint, end?: bigint): string {
  const points = [...text];
  const stop = end ?? BigInt(points.length);
  if (end !== undefined && start > end) fail(`invalid substring range. start: ${start}, end: ${end}`);
  for (const at of [start, stop]) if (at < 0 || at > points.length) fail(`index out of range: ${at}`);
  return points.slice(Number(start), Number(stop)).join("");
}

function search(method: "indexOf" | "lastIndexOf", text: string, part: string, from?: bigint): bigint {
  const points = [...text];
  if (from !== undefined && (from < 0 || from >= points.length))
    throw new CannotRun(`Kubernetes versions differ on ${method} outside the text`);
  const at = text[method](
    part,
    from === undefined ? undefined : points.slice(0, Number(from)).join("").length,
  );
  return BigInt(at < 0 ? at : [...text.slice(0, at)].length);
}

/** The last of `limit` parts holds the rest. */
function split(text: string, separator: string, limit = -1n): string[] {
  const parts = separator === "" ? [...text] : text.split(separator);
  if (limit < 0 || limit >= parts.length) return parts;
  return limit === 0n
    ? []
    : [...parts.slice(0, Number(limit) - 1), parts.slice(Number(limit) - 1).join(separator)];
}

function replace(text: string, part: string, by: string, limit = -1n): string {
  const parts = part === "" ? ["", ...text, ""] : text.split(part);
  return parts.reduce((done, next, at) => done + (limit < 0 || at <= limit ? by : part) + next);
}

function trim(text: string): string {
  const points = [...text];
  const isKept = (point: string): boolean => !SPACE.test(point);
  return points.slice(Math.max(points.findIndex(isKept), 0), points.findLastIndex(isKept) + 1).join("");
}

/** The library converts with JavaScript's looser syntax. */
function conversion(name: string, syntax: RegExp): Overload {
  return overload(name, ["string"], (text) =>
    syntax.test(text)
      ? (callLibrary(name, [text]) as Value)
      : fail(`type conversion error from 'string' to '${name}'`),
  );
}

function toDouble(text: string): number {
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) && Number.isFinite(Number(text)))
    return Number(text);
  if (/^[-+]?(inf|nan|0x[\da-f.]*p)/i.test(text)) throw new CannotRun("it converts an unusual number");
  return fail("type conversion error from 'string' to 'double'");
}

/** Go's `%g`, which takes an exponent sooner than JavaScript does. */
function doubleText(value: number): string {
  const [digits, exponent] = value.toExponential().split("e");
  if (exponent === undefined) throw new CannotRun("it prints an unusual number");
  const power = Number(exponent);
  return power < -4 || power >= 6
    ? `${digits}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`
    : `${value}`;
}

const findAll = (text: string, pattern: string, limit = -1n): List =>
  new List(
    patternOf(pattern)
      .findAll(text)
      .slice(0, limit < 0 ? undefined : Number(limit)),
  );

export const TEXTS: readonly Overload[] = [
  ...["matches", ".matches"].map((name) =>
    overload(name, ["string", "string"], (text, pattern) => patternOf(pattern).test(text)),
  ),
  overload(".find", ["string", "string"], (text, pattern) => patternOf(pattern).findAll(text)[0] ?? ""),
  overload(".findAll", ["string", "string"], findAll),
  overload(".findAll", ["string", "string", "int"], findAll),
  overload(".substring", ["string", "int"], substring),
  overload(".substring", ["string", "int", "int"], substring),
  overload(".charAt", ["string", "int"], (text, at) => [...substring(text, at)][0] ?? ""),
  ...(["indexOf", "lastIndexOf"] as const).flatMap((name) => [
    overload(`.${name}`, ["string", "string"], (text, part) => search(name, text, part)),
    overload(`.${name}`, ["string", "string", "int"], (text, part, from) => search(name, text, part, from)),
  ]),
  overload(".split", ["string", "string"], (text, separator) => new List(split(text, separator))),
  overload(
    ".split",
    ["string", "string", "int"],
    (text, separator, limit) => new List(split(text, separator, limit)),
  ),
  overload(".replace", ["string", "string", "string"], replace),
  overload(".replace", ["string", "string", "string", "int"], replace),
  overload(".trim", ["string"], trim),
  overload("_<_", ["string", "string"], isLess),
  overload("_>_", ["string", "string"], (a, b) => isLess(b, a)),
  overload("_<=_", ["string", "string"], (a, b) => !isLess(b, a)),
  overload("_>=_", ["string", "string"], (a, b) => !isLess(a, b)),
  conversion("int", /^[-+]?\d+$/),
  conversion("uint", /^\d+$/),
  conversion("duration", /[\dsmh]$/),
  overload("double", ["string"], toDouble),
  overload("string", ["double"], doubleText),
  overload("timestamp", ["int"], (seconds) => callLibrary("timestamp", [seconds * 1000n]) as Value),
];
