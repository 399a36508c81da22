import { and, choose, isTrue, not, or } from "../../base/cel/logic.js";
import { type Cel, call, list as celList, literal, method } from "../../base/cel/tree.js";
import { alwaysPresent, celCondition, constant, demand, expression } from "../expression/build.js";
import { coded, type Evaluate } from "../expression/code.js";
import type { Expression, Iteration, Loop } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import { innerLoop, someItem } from "../expression/loop.js";
import { remember } from "../expression/remember.js";
import { celDouble, celZero, valueOr } from "../expression/terms.js";
import { type Type, typeName } from "../expression/type.js";
import { MISTYPED, zeroValue } from "../schema/classify.js";
import { BOOLEAN, INTEGER, NUMBER, type ScalarShape } from "../schema/shape.js";

export type Body = (loop: Loop) => Expression;

/** Walking a list this short again costs less than remembering the result. */
export const SHORT = 8;

interface Walk {
  /** What the callback must give. */
  readonly takes?: Type;
  readonly type: Type;
  /** For a collection that is present. */
  js(frame: Frame): unknown;
  cel(iteration: Iteration): Cel;
}

/** An operator that evaluates `body` at each item. As any other, it is false or absent if the collection is absent. */
function walking(
  name: string,
  collection: Expression,
  makeBody: Body,
  define: (loop: Loop, body: Expression, usedBy: string) => Walk,
): Expression {
  const usedBy = `${collection.source}.${name}()`;
  const [loop, body] = innerLoop(collection, usedBy, makeBody);
  const { takes, type, js, cel } = define(loop, body, usedBy);
  if (takes !== undefined) demand(body, takes, usedBy);
  const ifAbsent = type === BOOLEAN ? false : undefined;
  const walk = expression({
    type,
    source: `${collection.source}.${name}(${loop.name} => ${body.source})`,
    operands: [collection, body],
    binds: loop,
    place: type === BOOLEAN ? undefined : collection.place,
    evaluate: coded(({ of, refer, variable }) => {
      const items = variable();
      const isShort = `Array.isArray(${items}) && ${items}.length <= ${SHORT}`;
      return `(${items} = ${of(collection)}) === undefined ? ${ifAbsent} : ${isShort} ? ${refer(js)}(frame) : ${refer(remembered)}(frame)`;
    }),
    cel(scope) {
      const { isPresent } = collection.cel(scope);
      const value = cel(scope.over(loop));
      if (type === BOOLEAN) return alwaysPresent(and(isPresent, value));
      return { isPresent, value: type.kind === "list" ? scope.share(`${name} result`, value) : value };
    },
  });
  const remembered: Evaluate = remember(walk, js);
  return walk;
}

export function some(collection: Expression, test: Body): Expression {
  return walking("some", collection, test, (loop, body) => ({
    takes: BOOLEAN,
    type: BOOLEAN,
    js: (frame) => someItem(loop, frame, body.evaluate),
    cel: ({ guard, call, inner }) => and(guard, call("exists", celCondition(body, inner))),
  }));
}

export function every(collection: Expression, test: Body): Expression {
  return walking("every", collection, test, (loop, body) => ({
    takes: BOOLEAN,
    type: BOOLEAN,
    js: (frame) => !someItem(loop, frame, () => body.evaluate(frame) !== true),
    cel: ({ guard, call, inner }) => or(not(guard), call("all", celCondition(body, inner))),
  }));
}

function total(loop: Loop, frame: Frame, body: Expression): number {
  let sum = 0;
  someItem(loop, frame, () => {
    sum += Number(body.evaluate(frame) ?? 0);
  });
  return sum;
}

export function count(collection: Expression, test: Body): Expression {
  return walking("count", collection, test, (loop, body) => ({
    takes: BOOLEAN,
    type: INTEGER,
    js: (frame) => total(loop, frame, body),
    cel(iteration) {
      const condition = celCondition(body, iteration.inner);
      const counted = isTrue(condition) ? iteration.range : iteration.call("filter", condition);
      return choose(iteration.guard, call("size", counted), literal(0));
    },
  }));
}

export function size(collection: Expression): Expression {
  return {
    ...count(collection, () => constant(true)),
    source: `${collection.source}.size()`,
    ifTooLarge: "FieldValueTooMany",
  };
}

/** Of integers, whose sum does not depend on their order. An absent one counts as 0. */
export function sum(collection: Expression, term: Body): Expression {
  return walking("sum", collection, term, (loop, body) => ({
    takes: INTEGER,
    type: NUMBER,
    js: (frame) => total(loop, frame, body),
    cel({ guard, call, inner }) {
      const terms = call("map", celDouble(valueOr(body.cel(inner), literal(0))));
      return choose(guard, celDouble(method(terms, "sum")), celZero(NUMBER));
    },
  }));
}

export function scalarOf({ type, source }: Expression, usedBy: string): ScalarShape {
  if (type.kind === "scalar") return { kind: "scalar", types: type.types };
  throw new Error(`${usedBy} works with strings, numbers and booleans, and ${source} is ${typeName(type)}`);
}

/** Items keep their indexes, so a result that is absent becomes its type's zero value, as a `null` item does. */
export function map(collection: Expression, convert: Body): Expression {
  const mapped = walking("map", collection, convert, (loop, body, usedBy) => {
    const item = scalarOf(body, usedBy);
    return {
      type: { kind: "list", item, keys: [] },
      js(frame) {
        const results: unknown[] = [];
        someItem(loop, frame, () => {
          results.push(
            frame.values[loop.slot] === MISTYPED ? MISTYPED : (body.evaluate(frame) ?? zeroValue(item)),
          );
        });
        return results;
      },
      cel: ({ guard, call, inner }) =>
        choose(guard, call("map", valueOr(body.cel(inner), celZero(item))), celList()),
    };
  });
  return collection.type.kind === "map" ? withoutIndexes(mapped) : mapped;
}

function withoutIndexes(list: Expression): Expression {
  return { ...list, place: list.place && { ...list.place, hidesIndexes: true } };
}

export function filter(list: Expression, test: Body): Expression {
  const filtered = walking("filter", list, test, (loop, body, usedBy) => ({
    takes: BOOLEAN,
    type: { kind: "list", item: scalarOf(loop.item, usedBy), keys: [] },
    js(frame) {
      const kept: unknown[] = [];
      someItem(loop, frame, () => {
        if (body.evaluate(frame) === true) kept.push(frame.values[loop.slot]);
      });
      return kept;
    },
    cel: ({ guard, call, inner }) =>
      choose(guard, call("map", celCondition(body, inner), loop.item.cel(inner).value), celList()),
  }));
  return withoutIndexes(filtered);
}
