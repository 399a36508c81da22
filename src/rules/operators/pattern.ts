import { createRequire } from "node:module";
import type { RE2JS } from "re2js";
import { method } from "../../base/cel/tree.js";
import { memoized } from "../../base/memoized.js";
import { messageOf } from "../../base/text/printing.js";
import { constantValue } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN, TEXT } from "../schema/shape.js";
import { apply, constant } from "../tree/build.js";
import { bothOf, type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { isAssignable } from "../tree/type.js";
import { strictCel, strictJs } from "./strict.js";

/** A regular expression literal is only a way to write the pattern. It is read as RE2 reads it. */
function re2Syntax(pattern: RegExp | string): string {
  if (typeof pattern === "string") return pattern;
  if (/[^imsu]/.test(pattern.flags)) throw new Error("its flags may be i, m, s and u");
  const flags = pattern.flags.replace("u", "");
  return (flags && `(?${flags})`) + pattern.source;
}

const compiled = memoized((pattern: Expression): RE2JS => {
  // Loaded on first use, since most servers have no pattern and start sooner without it.
  const library = createRequire(import.meta.url)("re2js") as typeof import("re2js");
  return library.RE2JS.compile(constantValue(pattern) as string);
});

function patternOf(given: unknown, usedBy: string): Expression {
  if (typeof given !== "string" && !(given instanceof RegExp))
    throw new Error(`${usedBy} takes a regular expression, or a string that holds one`);
  try {
    const pattern = constant(re2Syntax(given));
    compiled(pattern);
    return pattern;
  } catch (cause) {
    throw new Error(
      `${usedBy} takes a pattern in RE2's syntax, and ${given} is not one: ${messageOf(cause)}`,
    );
  }
}

/** Whether the pattern is found anywhere in the text. It takes linear time, whatever the pattern. */
export const MATCHES: CallOperator = {
  kind: "call",
  name: "matches",
  methodOf: (type) => isAssignable(type, TEXT),
  argumentCount: 1,
  build: matches,
  typeOf: () => BOOLEAN,
  js: (node, coder) =>
    strictJs(node, coder, (text) => `${coder.refer(compiled(bothOf(node)[1]))}.test(${text})`),
  cel: (node, context) =>
    strictCel(node, context, { cel: (text, pattern) => method(text, "matches", pattern) }),
  words: (node) => `${wordsOf(firstOf(node))}.matches(/${constantValue(bothOf(node)[1])}/)`,
};

export function matches(text: Expression, pattern: unknown, usedBy = "matches()"): Expression {
  return apply(MATCHES, text, patternOf(pattern, usedBy));
}
