// The install is built by one function, from plain values for kubectl and from Helm's variables for a chart.
import { randomUUID } from "node:crypto";
import { isEmpty } from "../../rules/schema/classify.js";

/**
 * Delimits a template expression inside a string.
 * It is random, so no user's text holds it, and it never reaches the output.
 */
const MARK = `~${randomUUID()}`;

/** Stands for the value of a template expression. It may be put into a longer text. */
export function variable<T = string>(expression: string): T {
  return `${MARK}${expression}${MARK}` as T;
}

/** Splits a string into literal texts and expressions in turn, starting with a literal. */
export const partsOf = (text: string): string[] => text.split(MARK);

export const expressionOf = (value: unknown): string | undefined =>
  typeof value === "string" ? partsOf(value)[1] : undefined;

/** A member or an item that a template's `if` or `range` encloses. */
export class Block {
  readonly action: string;
  readonly value: unknown;

  constructor(action: string, value: unknown) {
    this.action = action;
    this.value = value;
  }
}

/** `value`, or nothing if `condition` is false or empty. */
export function when(condition: unknown, value: unknown = condition): unknown {
  const expression = expressionOf(condition);
  if (expression !== undefined) return new Block(`if ${expression}`, value);
  return condition === false || isEmpty(condition) ? undefined : value;
}

export function unless(condition: boolean, value: unknown): unknown {
  const expression = expressionOf(condition);
  return expression === undefined ? when(!condition, value) : new Block(`if not ${expression}`, value);
}

export function choose(condition: boolean, ifTrue: string, ifFalse: string): string {
  const expression = expressionOf(condition);
  return expression === undefined
    ? condition
      ? ifTrue
      : ifFalse
    : variable(`(ternary "${ifTrue}" "${ifFalse}" ${expression})`);
}

export function both(first: boolean, second: boolean): boolean {
  const [a, b] = [first, second].map(expressionOf);
  return a === undefined || b === undefined ? first && second : variable(`and (${a}) (${b})`);
}

export function isEqual(value: string, word: string): boolean {
  const expression = expressionOf(value);
  return expression === undefined ? value === word : variable(`eq ${expression} "${word}"`);
}

export function isAbove(number: number, limit: number): boolean {
  const expression = expressionOf(number);
  return expression === undefined ? number > limit : variable(`gt (int ${expression}) ${limit}`);
}

/** Whether the JSON of any of `values` matches. The pattern must mean the same in Go. */
export function matches(pattern: RegExp, ...values: readonly unknown[]): boolean {
  if (pattern.test(JSON.stringify(values.filter((one) => expressionOf(one) === undefined)))) return true;
  const expressions = values.flatMap((one) => expressionOf(one) ?? []).join(" ");
  return (
    expressions !== "" &&
    variable(`regexMatch ${JSON.stringify(pattern.source)} (list ${expressions} | toJson)`)
  );
}

/** Spreads a list, or a Helm variable that holds one, among the arguments of `items`. */
export function each(list: readonly unknown[]): unknown {
  const expression = expressionOf(list);
  return expression === undefined ? list : new Block(`range ${expression}`, variable("."));
}

export function items(...all: readonly unknown[]): unknown[] {
  return all.flat().filter((one) => one !== undefined);
}
