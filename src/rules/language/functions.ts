// The functions of the expression language. Its methods are found by wrap.ts, in the table of operators.

import { type LabelSelector, labelSelectorSchema, requirementsOf } from "../../k8s/scope/label-selector.js";
import * as change from "../operators/change.js";
import { IMAGE_PARTS } from "../operators/image.js";
import * as logic from "../operators/logic.js";
import { entryByKey } from "../operators/membership.js";
import { IP_ADDRESS, IP_RANGE } from "../operators/network.js";
import * as presence from "../operators/presence.js";
import { QUANTITY } from "../operators/quantity.js";
import * as selection from "../operators/selector.js";
import { URL_PARTS } from "../operators/url.js";
import { DURATION, SEMVER } from "../operators/versions-and-durations.js";
import { factsOf } from "../passes/analyse.js";
import { wordsOf } from "../passes/to-words.js";
import { TEXT } from "../schema/shape.js";
import { apply, demand, old as oldNode } from "../tree/build.js";
import { entryOf, propertyOf } from "../tree/fields.js";
import { itemOf, keyOf } from "../tree/inspect.js";
import { eachLoop } from "../tree/loops.js";
import { childrenOf, type Expression, type Loop } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { typeName } from "../tree/type.js";
import { conditionOf, expressionOf, isExpression, operandOf } from "./arguments.js";
import { deferErrors } from "./mistake.js";
import type {
  Condition,
  Duration,
  Field,
  ImageReference,
  IpAddress,
  IpRange,
  Operand,
  Quantity,
  Selected,
  Url,
  Version,
} from "./types.js";
import { stepInto, wrap } from "./wrap.js";

type Convert = (value: unknown, usedBy: string) => Expression;

function applied<Result>(
  name: string,
  operator: (value: Expression) => Expression,
  value: unknown,
  convert: Convert = expressionOf,
): Result {
  return deferErrors(() => wrap(operator(convert(value, `${name}()`))));
}

function loopOver(collection: Expression, kind: "list" | "map", usedBy: string): Loop {
  const [{ type }, { readsOld, readsContext }, words] = [
    collection,
    factsOf(collection),
    wordsOf(collection),
  ];
  if (type.kind !== kind) {
    const advice = type.kind === "map" ? ": use eachEntry()" : "";
    throw new Error(`${usedBy} takes a ${kind}, and ${words} is ${typeName(type)}${advice}`);
  }
  if (readsOld || readsContext || childrenOf(collection)[0]?.kind === "lookup")
    throw new Error(`${usedBy} runs over the object that is written: use ${words}.every()`);
  return eachLoop(collection, usedBy);
}

/** Every item of a list. A rule that reads it, or a field of it, runs once for each item. */
export function each<Item>(list: Selected<readonly Item[]>): Field<NonNullable<Item>> {
  return applied("each", (value) => itemOf(loopOver(value, "list", "each()")), list);
}

/** Every entry of a map. A rule that reads its key or its value runs once for each entry. */
export function eachEntry<Item>(map: Selected<Readonly<Record<string, Item>>>): {
  readonly key: Field<string>;
  readonly value: Field<NonNullable<Item>>;
} {
  return deferErrors(() => {
    const loop = loopOver(expressionOf(map, "eachEntry()"), "map", "eachEntry()");
    return { key: wrap(keyOf(loop)), value: wrap(itemOf(loop)) };
  });
}

/** One entry of a map, such as a label or an annotation. */
export function entry<Item>(
  map: Selected<Readonly<Record<string, Item>>>,
  key: Operand<string>,
): Field<NonNullable<Item>> {
  return applied(
    "entry",
    (value) =>
      typeof key === "string" && factsOf(value).lookups.length === 0
        ? stepInto(value, (field) => entryOf(field, key))
        : entryByKey(value, operandOf(key, "entry()")),
    map,
  );
}

/** The value before an update. A rule that reads it runs on updates alone. */
export function old<Value extends Selected>(value: Value): Value {
  return applied("old", oldNode, value);
}

/** Whether an update changes, adds or removes the value. An object counts whole, with its undeclared fields. */
export function changed(value: Selected): Condition {
  return applied("changed", change.changed, value);
}

/** Whether two objects, lists or maps are equal as they are stored, with their undeclared fields. Two that are absent are the same. */
export function same(a: Selected, b: Selected): Condition {
  return applied("same", (first) => change.same(first, expressionOf(b, "same()")), a);
}

type Labels = Readonly<Record<string, string>>;

/** Whether a label selector selects an object with these labels. An empty selector selects all, and an absent one nothing. */
export function selects(
  selector:
    | LabelSelector
    | Selected<Labels>
    | Selected<{ matchLabels?: unknown; matchExpressions?: unknown }>,
  labels: Selected<Labels>,
): Condition {
  function test(map: Expression): Expression {
    demand(map, { kind: "map", item: TEXT }, "selects()");
    if (isExpression(selector))
      return selection.selects(expressionOf(selector, "selects()"), map, (object, name) =>
        stepInto(object, (field) => propertyOf(field, name)),
      );
    const { data, error } = labelSelectorSchema.safeParse(selector);
    if (error) throw new Error(`selects() takes a label selector: ${error.issues[0]?.message}`);
    return selection.meetsRequirements(requirementsOf(data), map);
  }
  return applied("selects", test, labels);
}

/** Whether the value is there and not `null`. `{}`, `[]` and `""` are present. */
export function present(value: Selected): Condition {
  return applied("present", presence.present, value);
}

/** Whether the value is present and not empty, which is what the building blocks go by. */
export function isSet(value: Selected): Condition {
  return applied("isSet", presence.isSet, value);
}

/** The value, but absent where it is not set. `ifSet(name).orElse("a")` is a default as Go applies it. */
export function ifSet<Value extends Selected>(value: Value): Value {
  return applied("ifSet", presence.ifSet, value);
}

export function not(condition: Selected<boolean>): Condition {
  return applied("not", logic.not, condition, conditionOf);
}

function joined(name: "and" | "or", conditions: readonly unknown[]): Condition {
  return deferErrors(() =>
    wrap((name === "and" ? logic.and : logic.or)(...conditions.map((one) => conditionOf(one, `${name}()`)))),
  );
}

export function and(...conditions: readonly Selected<boolean>[]): Condition {
  return joined("and", conditions);
}

export function or(...conditions: readonly Selected<boolean>[]): Condition {
  return joined("or", conditions);
}

function parsed<Result>(parser: CallOperator, text: unknown): Result {
  return applied(parser.name, (value) => apply(parser, value), text, operandOf);
}

/** A Kubernetes quantity, such as `500m` or `1Gi`. Comparisons are exact. */
export function quantity(value: Operand<string | number>): Quantity {
  return parsed(QUANTITY, value);
}

/** A Go duration, such as `1h30m`. */
export function duration(text: Operand<string>): Duration {
  return parsed(DURATION, text);
}

/** A semantic version, such as `1.2.3` or `v1.2.3-rc.1`. */
export function semver(text: Operand<string>): Version {
  return parsed(SEMVER, text);
}

export function ipAddress(text: Operand<string>): IpAddress {
  return parsed(IP_ADDRESS, text);
}

/** A CIDR, such as `10.0.0.0/8`. */
export function ipRange(text: Operand<string>): IpRange {
  return parsed(IP_RANGE, text);
}

function partsOf<Parts>(
  name: string,
  operators: Readonly<Record<keyof Parts, CallOperator>>,
  text: unknown,
): Parts {
  const parts = Object.entries<CallOperator>(operators).map(([part, operator]) => [
    part,
    applied(name, (value) => apply(operator, demand(value, TEXT, `${name}()`)), text),
  ]);
  return Object.fromEntries(parts);
}

/** The parts of a container image's name. */
export function imageReference(text: Selected<string>): ImageReference {
  return partsOf("imageReference", IMAGE_PARTS, text);
}

/** The parts of a URL with a scheme and `//`. All are absent if the text is not one. */
export function url(text: Selected<string>): Url {
  return partsOf("url", URL_PARTS, text);
}
