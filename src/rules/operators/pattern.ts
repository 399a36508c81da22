import { createRequire } from "node:module";
import type { RE2JS } from "re2js";
import { literal, method } from "../../base/cel/tree.js";
import { messageOf } from "../../base/text/printing.js";
import { operator } from "../expression/build.js";
import type { Expression } from "../expression/expression.js";
import { BOOLEAN, TEXT } from "../schema/shape.js";

/** A regular expression literal is only a way to write the pattern. It is read as RE2 reads it. */
function re2Source(pattern: RegExp | string): string {
  if (typeof pattern === "string") return pattern;
  if (/[^imsu]/.test(pattern.flags)) throw new Error("its flags may be i, m, s and u");
  const flags = pattern.flags.replace("u", "");
  return (flags && `(?${flags})`) + pattern.source;
}

function compile(source: string): RE2JS {
  // Loaded on first use, since most servers have no pattern and start sooner without it.
  const library = createRequire(import.meta.url)("re2js") as typeof import("re2js");
  return library.RE2JS.compile(source);
}

/** Whether the pattern is found anywhere in the text. It takes linear time, whatever the pattern. */
export function matches(text: Expression, pattern: unknown): Expression {
  const usedBy = `${text.source}.matches()`;
  if (typeof pattern !== "string" && !(pattern instanceof RegExp))
    throw new Error(`${usedBy} takes a regular expression, or a string that holds one`);
  let source: string;
  let compiled: RE2JS;
  try {
    source = re2Source(pattern);
    compiled = compile(source);
  } catch (cause) {
    throw new Error(
      `${usedBy} takes a pattern in RE2's syntax, and ${pattern} is not one: ${messageOf(cause)}`,
    );
  }
  const test = operator({
    name: "matches",
    takes: [TEXT],
    gives: BOOLEAN,
    js: (value: string) => compiled.test(value),
    cel: (value) => method(value, "matches", literal(source)),
  })(text);
  return { ...test, source: `${text.source}.matches(/${source}/)` };
}
