// Operators that evaluate a callback at each item. As any other, they are false or absent if the collection is absent.
import { and, choose, isTrue, not, or, TRUE } from "../../base/cel/logic.js";
import { type Cel, call, list as celList, literal } from "../../base/cel/tree.js";
import { memoized } from "../../base/memoized.js";
import type { Iteration } from "../cel/context.js";
import { alwaysPresent, celZero, valueOr } from "../cel/terms.js";
import type { Frame } from "../js/frame.js";
import { remember } from "../js/remember.js";
import { type Walker, walkerOf } from "../js/walk.js";
import { factsOf } from "../passes/analyse.js";
import { celCondition, toCel } from "../passes/to-cel.js";
import { bodyToJs, type Compiled } from "../passes/to-js.js";
import { wordsOf } from "../passes/to-words.js";
import { MISTYPED, zeroValue } from "../schema/classify.js";
import { BOOLEAN, INTEGER, type ListShape, type ScalarShape, type Shape } from "../schema/shape.js";
import { applyToItems, constant, demand } from "../tree/build.js";
import { itemOf, keyOf } from "../tree/inspect.js";
import type { Expression, LoopNode } from "../tree/nodes.js";
import type { LoopOperator, Row } from "../tree/operator.js";
import { isCollection, isPlainList, type Type, typeName } from "../tree/type.js";

/** Walking a list this short again costs less than remembering the result. */
export const SHORT = 8;

interface FoldDefinition extends Pick<LoopOperator, "name" | "methodOf" | "typeOf"> {
  /** For a collection that is present. */
  js(walker: Walker, body: Compiled, node: LoopNode): Compiled;
  cel(iteration: Iteration, node: LoopNode): Cel;
  /** For an operator that may have no result. */
  isDefined?(iteration: Iteration, node: LoopNode): Cel;
}

export function fold({
  name,
  methodOf = isCollection,
  typeOf,
  js,
  cel,
  isDefined,
}: FoldDefinition): LoopOperator {
  const walksOf = memoized((node: LoopNode) => {
    const walk = js(walkerOf(node.loop), bodyToJs(node), node);
    return { walk, remembered: remember(factsOf(node), walk) };
  });
  return {
    kind: "loop",
    name,
    methodOf,
    argumentCount: 1,
    typeOf,
    js(node, coder) {
      const [{ walk, remembered }, items] = [walksOf(node), coder.variable()];
      const isAbsent = `(${items} = ${coder.of(node.collection)}) === undefined`;
      const isShort = `Array.isArray(${items}) && ${items}.length <= ${SHORT}`;
      const ifAbsent = node.type === BOOLEAN ? false : undefined;
      return `${isAbsent} ? ${ifAbsent} : ${isShort} ? ${coder.call(walk)} : ${coder.call(remembered)}`;
    },
    cel(node, context) {
      const [collection, iteration] = [toCel(node.collection, context), context.over(node.loop)];
      const isPresent = and(collection.isPresent, isDefined?.(iteration, node) ?? TRUE);
      const value = cel(iteration, node);
      if (node.type === BOOLEAN) return alwaysPresent(and(isPresent, value));
      return { isPresent, value: node.type.kind === "list" ? context.share(`${name} result`, value) : value };
    },
  };
}

/** The callback must give `takes`. */
function typed(takes: Type, gives: Type): LoopOperator["typeOf"] {
  return ({ body }, usedBy) => {
    demand(body, takes, usedBy);
    return gives;
  };
}

export function scalarOf(value: Expression, usedBy: string): ScalarShape {
  const { type } = value;
  if (type.kind === "scalar") return { kind: "scalar", types: type.types };
  throw new Error(
    `${usedBy} works with strings, numbers and booleans, and ${wordsOf(value)} is ${typeName(type)}`,
  );
}

export const SOME: LoopOperator = fold({
  name: "some",
  typeOf: typed(BOOLEAN, BOOLEAN),
  js: (walker, test) => (frame) => walker.some(frame, test),
  cel: ({ guard, call, inner }, { body }) => and(guard, call("exists", celCondition(body, inner))),
});

export const EVERY: LoopOperator = fold({
  name: "every",
  typeOf: typed(BOOLEAN, BOOLEAN),
  js(walker, test) {
    const fails = (frame: Frame): boolean => test(frame) !== true;
    return (frame) => !walker.some(frame, fails);
  },
  cel: ({ guard, call, inner }, { body }) => or(not(guard), call("all", celCondition(body, inner))),
});

export function total(walker: Walker, term: Compiled): Compiled {
  return (frame) => {
    let sum = 0;
    walker.some(frame, () => {
      sum += Number(term(frame) ?? 0);
    });
    return sum;
  };
}

const COUNT = fold({
  name: "count",
  typeOf: typed(BOOLEAN, INTEGER),
  js: total,
  cel(iteration, { body }) {
    const condition = celCondition(body, iteration.inner);
    const counted = isTrue(condition) ? iteration.range : iteration.call("filter", condition);
    return choose(iteration.guard, call("size", counted), literal(0));
  },
});

const SIZE: LoopOperator = {
  ...COUNT,
  name: "size",
  argumentCount: 0,
  build: (collection) => applyToItems(SIZE, collection, () => constant(true)),
  words: ({ collection }) => `${wordsOf(collection)}.size()`,
};

const resultShape = ({ type }: LoopNode): Shape => (type as ListShape).item;

/** Items keep their indexes, so a result that is absent becomes its type's zero value, as a `null` item does. */
export const MAP: LoopOperator = fold({
  name: "map",
  typeOf: ({ body }, usedBy) => ({ kind: "list", item: scalarOf(body, usedBy), keys: [] }),
  js: (walker, convert, node) => (frame) => {
    const results: unknown[] = [];
    walker.some(frame, () => {
      const isMistyped = frame.values[node.loop.slot] === MISTYPED;
      results.push(isMistyped ? MISTYPED : (convert(frame) ?? zeroValue(resultShape(node))));
    });
    return results;
  },
  cel: ({ guard, call, inner }, node) =>
    choose(guard, call("map", valueOr(toCel(node.body, inner), celZero(resultShape(node)))), celList()),
});

const KEYS: Row = {
  name: "keys",
  methodOf: ({ kind }) => kind === "map",
  build: (map) => applyToItems(MAP, map, keyOf),
};

export const FILTER: LoopOperator = fold({
  name: "filter",
  methodOf: isPlainList,
  typeOf({ loop, body }, usedBy) {
    demand(body, BOOLEAN, usedBy);
    return { kind: "list", item: scalarOf(itemOf(loop), usedBy), keys: [] };
  },
  js: (walker, test, node) => (frame) => {
    const kept: unknown[] = [];
    walker.some(frame, () => {
      if (test(frame) === true) kept.push(frame.values[node.loop.slot]);
    });
    return kept;
  },
  cel: ({ guard, call, inner }, { loop, body }) =>
    choose(guard, call("map", celCondition(body, inner), toCel(itemOf(loop), inner).value), celList()),
});

export const COLLECTIONS: readonly Row[] = [SOME, EVERY, COUNT, SIZE, MAP, KEYS, FILTER];
