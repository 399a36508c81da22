// Whether two objects have the same values behind a violation, in JavaScript and in CEL.
import { and, choose, equal, not, or, TRUE } from "../cel/logic.js";
import { binary, type Cel, call, index, list, literal, local, loop as loopNode } from "../cel/tree.js";
import { celCondition } from "../expression/build.js";
import type { CelScope, Iteration } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import { someItem } from "../expression/loop.js";
import { remember } from "../expression/remember.js";
import { isSelector, nameOf } from "../expression/selector.js";
import { sameTerms } from "../expression/terms.js";
import { MISTYPED } from "../schema/classify.js";
import { type Behind, type ItemsBehind, type Likeness, loopsOf, type ValueBehind } from "./behind.js";
import type { Fingerprints } from "./fingerprints.js";

/** Gives the same text for two frames exactly when they have the same values. */
export type Identify = (frame: Frame) => string;

function identifyValue(behind: ValueBehind, likeness: Likeness, fingerprints: Fingerprints): Identify {
  const value = behind[likeness];
  if (value === undefined) return () => "";
  const field = isSelector(value) ? value : value.fieldIfSet;
  return (frame) => {
    const found = value.evaluate(frame);
    if (found !== undefined) return `${fingerprints.json(found)}`;
    return field?.read(frame.values[field.base]) === MISTYPED ? "!" : "";
  };
}

function identifyItems(
  { loop, of, only }: ItemsBehind,
  likeness: Likeness,
  fingerprints: Fingerprints,
): Identify {
  const identifyItem = identifier(of, likeness, fingerprints);
  return (frame) => {
    const items: number[] = [];
    someItem(loop, frame, () => {
      if (only?.evaluate(frame) === false) return;
      items.push(
        fingerprints.text(
          `(${loop.key ? fingerprints.json(frame.keys[loop.slot]) : ""} ${identifyItem(frame)}`,
        ),
      );
    });
    if (loop.key || likeness === "loose") items.sort((a, b) => a - b);
    return `${fingerprints.text(`<${items}`)}`;
  };
}

/** `depth` is the number of loops that it is called in. What lies outside the innermost is worked out once. */
export function identifier(
  behind: readonly Behind[],
  likeness: Likeness,
  fingerprints: Fingerprints,
  depth = 0,
): Identify {
  const parts = behind.map((one) => {
    const identify =
      "loop" in one ? identifyItems(one, likeness, fingerprints) : identifyValue(one, likeness, fingerprints);
    const loops = loopsOf(one);
    return loops.length < depth ? remember({ loops, readsOld: false }, identify) : identify;
  });
  return (frame) => parts.map((part) => part(frame)).join();
}

/** The two sides of a comparison of items. */
interface Sides {
  readonly a: Iteration;
  readonly b: Iteration;
  /** Whether the current item of `a` equals `item`, as an item of `b`. */
  equals(item: Cel): Cel;
}

function celSameEntries({ a, b, equals }: Sides, counts: (scope: CelScope) => Cel, countsInA: Cel): Cel {
  const isInBoth = and(binary(a.key, "in", b.range), equals(index(b.range, a.key)));
  return and(
    or(not(a.guard), a.call("all", or(not(counts(a.inner)), and(b.guard, isInBoth)))),
    or(
      not(b.guard),
      b.call("all", or(not(counts(b.inner)), and(a.guard, binary(b.key, "in", a.range), countsInA))),
    ),
  );
}

function celSameInAnyOrder({ a, b, equals }: Sides, name: string): Cel {
  const [side, counts] = [local(`side${name}`), local(`counts${name}`)];
  const copies = call("size", loopNode(side, "filter", [b.item], equals(b.item)));
  const both = list(loopNode(list(a.range, b.range), "map", [side], copies));
  return a.call(
    "all",
    loopNode(both, "all", [counts], equal(index(counts, literal(0)), index(counts, literal(1)))),
  );
}

function celSameItems(behind: ItemsBehind, now: CelScope, old: CelScope, likeness: Likeness): Cel {
  const { loop, of, only } = behind;
  const depth = loop.collection.loops.length === 0 ? "" : `${loop.collection.loops.length + 1}`;
  const [a, b] = [now.over(loop, `a${depth}`), old.over(loop, `b${depth}`)];
  const equals = (item: Cel): Cel => celSame(of, a.inner, old.withItem(loop, item, a.key), likeness);
  const sides = { a, b, equals };
  const isPlain = !now.meetsNull(loop.item) && equals(b.item).text === equal(a.item, b.item).text;
  if (loop.key && !isPlain) {
    const counts = (scope: CelScope): Cel => (only ? celCondition(only, scope) : TRUE);
    return celSameEntries(sides, counts, counts(now.withItem(loop, index(a.range, b.key), b.key)));
  }

  const sizeOf = ({ guard, range }: Iteration): Cel => choose(guard, call("size", range), literal(0));
  const sameSize = equal(sizeOf(a), sizeOf(b));
  if (equals(b.item).text === TRUE.text) return sameSize;
  const isIdentical = equal(a.range, b.range);
  const inOrder = (): Cel => (isPlain ? isIdentical : a.call("all", equals(index(b.range, a.key))));
  const sameItems =
    likeness === "exact" || loop.key ? inOrder() : or(isIdentical, celSameInAnyOrder(sides, depth));
  return and(sameSize, or(not(a.guard), not(b.guard), sameItems));
}

export function celSame(behind: readonly Behind[], now: CelScope, old: CelScope, likeness: Likeness): Cel {
  const tests = behind.map((one) => {
    if ("loop" in one)
      return now.share(`same ${nameOf(one.loop.collection)}`, celSameItems(one, now, old, likeness));
    const value = one[likeness];
    return value === undefined ? TRUE : sameTerms(value.cel(now), value.cel(old));
  });
  return and(...tests);
}
