// Checks of what an author passes in. TypeScript makes most of them too, but authors may write plain JavaScript.

import { isObject } from "../../base/json/values.js";
import { quote, showValue } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import { factsOf } from "../passes/analyse.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN } from "../schema/shape.js";
import { constant, demand } from "../tree/build.js";
import type { Expression, FieldNode } from "../tree/nodes.js";
import { throwIfMistake } from "./mistake.js";
import { EXPRESSION, type Selected } from "./types.js";

function shown(value: unknown): string {
  return typeof value === "function"
    ? "a function"
    : Array.isArray(value)
      ? "a list"
      : isObject(value)
        ? "a plain object"
        : showValue(value);
}

export function isExpression(value: unknown): value is Selected {
  throwIfMistake(value);
  return (value as Selected | undefined)?.[EXPRESSION] !== undefined;
}

export function expressionOf(value: unknown, usedBy: string): Expression {
  if (!isExpression(value))
    throw new Error(`${usedBy} takes a field such as spec.replicas, or an expression, not ${shown(value)}`);
  const expression = value[EXPRESSION];
  factsOf(expression).declaration?.unused.delete(expression);
  return expression;
}

/** An expression or a constant. */
export function operandOf(value: unknown, usedBy: string): Expression {
  const isConstant = typeof value === "string" || typeof value === "number" || typeof value === "boolean";
  return isConstant ? constant(value) : expressionOf(value, usedBy);
}

export function conditionOf(value: unknown, usedBy: string): Expression {
  if (typeof value === "boolean")
    throw new Error(
      `${usedBy} was given ${value}: JavaScript's !, === and < do not work on fields, so use not(), eq() or below()`,
    );
  return demand(expressionOf(value, usedBy), BOOLEAN, usedBy);
}

/** A field of the object itself. */
export function fieldOf(value: unknown, usedBy: string): FieldNode {
  const expression = expressionOf(value, usedBy);
  if (expression.kind === "field" && expression.root.owner === "object") return expression;
  throw new Error(`${usedBy} takes a field of the schema, not ${wordsOf(expression)}`);
}

export function listOf(value: unknown, usedBy: string): readonly unknown[] {
  throwIfMistake(value);
  if (Array.isArray(value)) return value;
  throw new Error(
    `${usedBy} takes a list, not ${isExpression(value) ? wordsOf(value[EXPRESSION]) : shown(value)}`,
  );
}

export function textOf(value: unknown, usedBy: string, what: string): string {
  throwIfMistake(value);
  if (typeof value === "string" && value !== "") return value;
  throw new Error(`${usedBy} needs ${what}`);
}

export function refuseUnknownOptions(options: unknown, usedBy: string, known: readonly string[]): void {
  if (isExpression(options) || !isObject(options))
    throw new Error(`${usedBy} takes its options as an object: ${listed(known, "or")}`);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new Error(`${usedBy} has no option ${quote(unknown)}: use ${listed(known, "or")}`);
}

/** JavaScript itself would ignore a surplus argument in silence. */
export function refuseMore(surplus: readonly unknown[], usedBy: string): void {
  if (surplus.length > 0) throw new Error(`${usedBy} was given more arguments than it takes`);
}

/** The arguments of a block that takes any number of fields. */
export function expressionsOf(given: readonly unknown[], usedBy: string): Expression[] {
  if (given.length === 0) throw new Error(`${usedBy} needs at least one field`);
  return given.map((field) => expressionOf(field, usedBy));
}
