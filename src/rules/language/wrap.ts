// An expression as authors see it: a proxy whose properties are fields, and whose methods are rows of the table of operators.
import { withinPicked } from "../operators/position.js";
import { OPERATORS } from "../operators/table.js";
import { factsOf } from "../passes/analyse.js";
import { wordsOf } from "../passes/to-words.js";
import { BOOLEAN } from "../schema/shape.js";
import { apply, applyToItems, type Callback, old, titleOf } from "../tree/build.js";
import { propertyOf } from "../tree/fields.js";
import { bareCollection, isOverMap, isPicked, itemOf, keyOf } from "../tree/inspect.js";
import type { Expression, FieldNode } from "../tree/nodes.js";
import type { CallOperator, Operator, Row } from "../tree/operator.js";
import { hasOnly, typeName } from "../tree/type.js";
import { conditionOf, expressionOf, isExpression, operandOf, refuseMore } from "./arguments.js";
import { deferErrors } from "./mistake.js";
import { EXPRESSION } from "./types.js";

/** Takes a step into a field, into the old value of one, or into an item that `at` picks. */
export function stepInto(container: Expression, step: (field: FieldNode) => FieldNode): Expression {
  if (container.kind === "field") return step(container);
  if (container.kind === "old") return old(stepInto(container.operand, step));
  if (isPicked(container)) return withinPicked(container, (body) => stepInto(body, step));
  // What is absent and what is empty have the same members: none.
  const bare = bareCollection(container);
  if (bare === container) throw new Error(`${wordsOf(container)} is not a field`);
  return stepInto(bare, step);
}

function callbackOf(given: unknown, usedBy: string): Callback {
  if (isExpression(given) || typeof given !== "function")
    throw new Error(`${usedBy} takes a function, such as (item) => item.eq("a")`);
  return (loop) => {
    const result: unknown = given(wrap(itemOf(loop)), ...(isOverMap(loop) ? [wrap(keyOf(loop))] : []));
    return typeof result === "boolean"
      ? conditionOf(result, usedBy)
      : expressionOf(result, `the callback of ${usedBy}`);
  };
}

function argumentOf({ parser }: CallOperator, given: unknown, usedBy: string): Expression {
  const operand = operandOf(given, usedBy);
  return parser && !isExpression(given) ? apply(parser, operand) : operand;
}

function callMethod(row: Row, target: Expression, given: readonly unknown[]): Expression {
  const [usedBy, [argument, second]] = [titleOf(row, target), given];
  refuseMore(given.slice(row.argumentCount ?? 0), usedBy);
  if (row.build) return row.build(target, argument, usedBy, second);
  const operator = row as Operator;
  if (operator.kind === "loop") return applyToItems(operator, target, callbackOf(argument, usedBy));
  return apply(operator, target, ...(row.argumentCount ? [argumentOf(operator, argument, usedBy)] : []));
}

function adviceOn(target: Expression, name: string): string {
  if (name === "length") return "; use size()";
  if (target.type.kind === "map") return `; for a key, write entry(${wordsOf(target)}, "${name}")`;
  return target.type.kind === "list" ? "; for its items, use each(), some(), every() or count()" : "";
}

function memberOf(target: Expression, name: string): unknown {
  const [{ type }, unused] = [target, factsOf(target).declaration?.unused];
  if (type.kind === "object") {
    const field = stepInto(target, (parent) => propertyOf(parent, name));
    if (hasOnly(field.type, "boolean")) unused?.add(field);
    return wrap(field);
  }
  const row = OPERATORS.find((one) => one.name === name && one.methodOf?.(type));
  if (row === undefined)
    throw new Error(`${wordsOf(target)} is ${typeName(type)}, and has no ${name}${adviceOn(target, name)}`);
  return (...given: unknown[]): unknown =>
    deferErrors(() => {
      unused?.delete(target);
      return wrap(callMethod(row, target, given));
    });
}

/** A proxy, so that what plain JavaScript gets wrong fails at load. */
export function wrap<Wrapped>(expression: Expression): Wrapped {
  if (expression.type === BOOLEAN && expression.kind !== "field")
    factsOf(expression).declaration?.unused.add(expression);
  const refuse = (): never => {
    throw new Error(
      `${wordsOf(expression)} has no value at load, so JavaScript's operators do not work on it: use its methods, or text\`...\` for a message`,
    );
  };
  return new Proxy({} as Wrapped & object, {
    get(_, name): unknown {
      if (typeof name === "string") return deferErrors(() => memberOf(expression, name));
      return name === EXPRESSION ? expression : name === Symbol.toPrimitive ? refuse : undefined;
    },
  });
}
