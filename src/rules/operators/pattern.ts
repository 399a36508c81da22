import { createRequire } from "node:module";
import type { RE2JS } from "re2js";
import { method } from "../../base/cel/tree.js";
import { memoized, memoizedByText } from "../../base/memoized.js";
import { messageOf } from "../../base/text/printing.js";
import { isExpression } from "../language/arguments.js";
import { EXPRESSION } from "../language/types.js";
import { isConstant } from "../passes/analyse.js";
import { paramBehind } from "../passes/params.js";
import { constantValue } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN, TEXT } from "../schema/shape.js";
import { apply, constant } from "../tree/build.js";
import { bothOf, type CallNode, type Expression, firstOf } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { isAssignable } from "../tree/type.js";
import { strict, strictCel, strictJs } from "./strict.js";

/** A regular expression literal is only a way to write the pattern. It is read as RE2 reads it. */
function re2Syntax(pattern: RegExp | string): string {
  if (typeof pattern === "string") return pattern;
  if (/[^imsu]/.test(pattern.flags)) throw new Error("its flags may be i, m, s and u");
  const flags = pattern.flags.replace("u", "");
  return (flags && `(?${flags})`) + pattern.source;
}

function compile(pattern: string): RE2JS {
  // Loaded on first use, since most servers have no pattern and start sooner without it.
  return (createRequire(import.meta.url)("re2js") as typeof import("re2js")).RE2JS.compile(pattern);
}

const compiled = memoized((pattern: Expression): RE2JS => compile(constantValue(pattern) as string));

/** Gives `undefined` for a text that is not a pattern. */
export const patternFrom: (text: string) => RE2JS | undefined = memoizedByText(
  Number.POSITIVE_INFINITY,
  (text) => {
    try {
      return compile(text);
    } catch {
      return undefined;
    }
  },
);

/** For a parameter, which is verified before a rule reads it. CEL has no test of whether a pattern is valid. */
const PATTERN: CallOperator = strict({
  name: "pattern",
  isStandalone: true,
  takes: [TEXT],
  gives: { kind: "pattern" },
  js: patternFrom,
  cel: (text) => text,
  words: (node) => wordsOf(firstOf(node)),
});

function patternOf(given: unknown, usedBy: string): Expression {
  if (isExpression(given) && paramBehind(given[EXPRESSION])) return apply(PATTERN, given[EXPRESSION]);
  if (typeof given !== "string" && !(given instanceof RegExp))
    throw new Error(`${usedBy} takes a regular expression, a string that holds one, or a parameter`);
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

const fixedPattern = (node: CallNode): Expression | undefined => bothOf(node).slice(1).find(isConstant);

/** Whether the pattern is found anywhere in the text. It takes linear time, whatever the pattern. */
export const MATCHES: CallOperator = {
  kind: "call",
  name: "matches",
  methodOf: (type) => isAssignable(type, TEXT),
  argumentCount: 1,
  build: matches,
  typeOf: () => BOOLEAN,
  js(node, coder) {
    const fixed = fixedPattern(node);
    return strictJs(
      node,
      coder,
      (text, pattern) => `${fixed ? coder.refer(compiled(fixed)) : pattern}.test(${text})`,
    );
  },
  cel: (node, context) =>
    strictCel(node, context, { cel: (text, pattern) => method(text, "matches", pattern) }),
  words(node) {
    const [text, pattern] = bothOf(node);
    return `${wordsOf(text)}.matches(${isConstant(pattern) ? `/${constantValue(pattern)}/` : wordsOf(pattern)})`;
  },
};

export function matches(text: Expression, pattern: unknown, usedBy = "matches()"): Expression {
  return apply(MATCHES, text, patternOf(pattern, usedBy));
}
