// Which operator each method stands for, by the type of its value.
import { isConstant, type Operator } from "../expression/build.js";
import type { Expression, Loop } from "../expression/expression.js";
import { isAssignable, type Type } from "../expression/type.js";
import * as arithmetic from "../operators/arithmetic.js";
import * as collections from "../operators/collections.js";
import { compare, isAmong, RELATIONS, type Relation } from "../operators/comparison.js";
import { duration } from "../operators/duration.js";
import { includes } from "../operators/lookup.js";
import * as network from "../operators/network.js";
import { matches } from "../operators/pattern.js";
import { onlyIf, orElse, orEmpty } from "../operators/presence.js";
import { compareQuantity, quantity, timesQuantity } from "../operators/quantity.js";
import { major, minor, patch, semver } from "../operators/semver.js";
import * as text from "../operators/text.js";
import { NUMBER, TEXT } from "../schema/shape.js";
import { conditionOf, expressionOf, isExpression, listOf, operandOf } from "./arguments.js";

export interface Call {
  readonly target: Expression;
  readonly argument: unknown;
  /** For messages, such as `spec.name.startsWith()`. */
  readonly usedBy: string;
  /** Makes an expression fit to be given to a callback. */
  wrap(expression: Expression): unknown;
}

export interface Method {
  readonly takesArgument: boolean;
  build(call: Call): Expression;
}

type Methods = Readonly<Record<string, Method>>;
type Binary = (target: Expression, argument: Expression) => Expression;

function alone(operator: (target: Expression) => Expression): Method {
  return { takesArgument: false, build: ({ target }) => operator(target) };
}

function taking(build: Method["build"]): Method {
  return { takesArgument: true, build };
}

/** `parse` reads a constant, so that a quantity can be compared with `"500m"`. */
function withOperand(operator: Binary, parse?: Operator): Method {
  return taking(({ target, argument, usedBy }) => {
    const operand = operandOf(argument, usedBy);
    return operator(target, parse && !isExpression(argument) ? parse(operand) : operand);
  });
}

function withCallback(operator: (target: Expression, body: collections.Body) => Expression): Method {
  return taking(({ target, argument, usedBy, wrap }) => {
    if (isExpression(argument) || typeof argument !== "function")
      throw new Error(`${usedBy} takes a function, such as (item) => item.eq("a")`);
    return operator(target, ({ item, key }) => {
      const result: unknown = argument(wrap(item), ...(key ? [wrap(key)] : []));
      return typeof result === "boolean"
        ? conditionOf(result, usedBy)
        : expressionOf(result, `the callback of ${usedBy}`);
    });
  });
}

function comparisons(operator: typeof compare, parse?: Operator): Methods {
  const names = Object.keys(RELATIONS) as Relation[];
  return Object.fromEntries(names.map((name) => [name, withOperand((a, b) => operator(name, a, b), parse)]));
}

const OF_PLAIN_VALUES: Methods = {
  eq: withOperand((a, b) => compare("eq", a, b)),
  notEq: withOperand((a, b) => compare("notEq", a, b)),
  in: taking(({ target, argument, usedBy }) => {
    if (isExpression(argument))
      return {
        ...includes(expressionOf(argument, usedBy), target),
        subject: target,
        reasons: { ifFalse: "FieldValueNotFound" },
      };
    const choices = listOf(argument, usedBy).map((choice) => operandOf(choice, usedBy));
    if (!choices.every(isConstant))
      throw new Error(`${usedBy} takes constants or one list field: compare with a field through eq()`);
    return isAmong(target, choices, usedBy);
  }),
  orElse: withOperand(orElse),
  onlyIf: taking(({ target, argument, usedBy }) => onlyIf(target, conditionOf(argument, usedBy))),
  toText: alone(text.toText),
};

const OF_TEXTS: Methods = {
  ...OF_PLAIN_VALUES,
  startsWith: withOperand(text.startsWith),
  endsWith: withOperand(text.endsWith),
  includes: withOperand(text.includes),
  matches: taking(({ target, argument }) => matches(target, argument)),
  isDnsLabel: alone(text.isDnsLabel),
  isDns1035Label: alone(text.isDns1035Label),
  isDnsSubdomain: alone(text.isDnsSubdomain),
  isIp: alone(network.isIp),
  isCidr: alone(network.isCidr),
  size: alone(text.size),
  lowerCase: alone(text.lowerCase),
  upperCase: alone(text.upperCase),
  trim: alone(text.trim),
  withoutPrefix: withOperand(text.withoutPrefix),
  concat: withOperand(text.concat),
  split: withOperand(text.split),
  toInteger: alone(text.toInteger),
};

const OF_NUMBERS: Methods = {
  ...OF_PLAIN_VALUES,
  ...comparisons(compare),
  plus: withOperand(arithmetic.plus),
  minus: withOperand(arithmetic.minus),
  times: withOperand(arithmetic.times),
};

const OF_COLLECTIONS: Methods = {
  size: alone(collections.size),
  some: withCallback(collections.some),
  every: withCallback(collections.every),
  count: withCallback(collections.count),
  sum: withCallback(collections.sum),
  map: withCallback(collections.map),
  orEmpty: alone(orEmpty),
};

const OF_PLAIN_LISTS: Methods = {
  ...OF_COLLECTIONS,
  includes: withOperand(includes),
  filter: withCallback(collections.filter),
  // Through `map`, which deals with the `null` items of a stored list.
  onlyIf: taking(({ target, argument, usedBy }) =>
    onlyIf(
      (target.collection ?? target).field ? collections.map(target, ({ item }) => item) : target,
      conditionOf(argument, usedBy),
    ),
  ),
};

const BY_KIND: Readonly<Record<Type["kind"], Methods>> = {
  scalar: OF_PLAIN_VALUES,
  object: {},
  list: OF_COLLECTIONS,
  map: {
    ...OF_COLLECTIONS,
    keys: alone((map) => collections.map(map, ({ key }: Loop) => key as Expression)),
  },
  quantity: { ...comparisons(compareQuantity, quantity), times: withOperand(timesQuantity) },
  duration: comparisons(compare, duration),
  version: { ...comparisons(compare, semver), major: alone(major), minor: alone(minor), patch: alone(patch) },
  address: {
    within: withOperand(network.addressWithin, network.ipRange),
    family: alone(network.addressFamily),
  },
  range: {
    within: withOperand(network.rangeWithin, network.ipRange),
    overlaps: withOperand(network.overlaps, network.ipRange),
    prefixLength: alone(network.prefixLength),
    family: alone(network.rangeFamily),
  },
};

export function methodsOf(type: Type): Methods {
  if (isAssignable(type, TEXT)) return OF_TEXTS;
  if (isAssignable(type, NUMBER)) return OF_NUMBERS;
  return type.kind === "list" && type.item.kind === "scalar" ? OF_PLAIN_LISTS : BY_KIND[type.kind];
}
