// Whether two objects have the same values behind a violation, in JavaScript and in CEL.
import { and, choose, equal, not, or, TRUE } from "../../base/cel/logic.js";
import {
  binary,
  type Cel,
  call,
  index,
  list,
  literal,
  local,
  loop as loopNode,
} from "../../base/cel/tree.js";
import type { Fingerprints } from "../../base/json/fingerprints.js";
import { celCondition } from "../expression/build.js";
import type { CelScope, Expression, Iteration } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import { someItem } from "../expression/loop.js";
import { remember } from "../expression/remember.js";
import { nameOf } from "../expression/selector.js";
import { sameTerms } from "../expression/terms.js";
import { MISTYPED } from "../schema/classify.js";
import { type Behind, type ItemsBehind, type Likeness, loopsOf, type ValueBehind } from "./behind.js";

/** Gives the same text for two frames exactly when they have the same values. */
export type Identify = (frame: Frame) => string;

export function joined(parts: readonly Identify[]): Identify {
  return (frame) => {
    let text = "";
    for (const part of parts) text += `${part(frame)},`;
    return text;
  };
}

/** A value of the wrong type is not the same as none. */
function absenceOf(value: Expression, frame: Frame): string {
  const field = value.field ?? value.fieldIfSet;
  return field?.read(frame.values[field.base]) === MISTYPED ? "!" : "";
}

function identifyValue(behind: ValueBehind, likeness: Likeness, fingerprints: Fingerprints): Identify {
  const value = behind[likeness];
  if (value === undefined) return () => "";
  return (frame) => {
    const found = value.evaluate(frame);
    return found === undefined ? absenceOf(value, frame) : `${fingerprints.json(found)}`;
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
    return `${fingerprints.text(`<${items}${absenceOf(loop.collection, frame)}`)}`;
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
  return joined(parts);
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

/** Each item has as many equals in one list as in the other. Loose likeness is for policies, whose ranges need no guard. */
function celSameInAnyOrder({ a, b, equals }: Sides, suffix: string): Cel {
  const [pair, side, counts] = ["pair", "side", "counts"].map((name) => local(name + suffix)) as [
    Cel,
    Cel,
    Cel,
  ];
  const [first, second] = [0, 1].map((at) => index(pair, literal(at))) as [Cel, Cel];
  const copiesIn = (items: Cel): Cel => call("size", loopNode(items, "filter", [b.item], equals(b.item)));
  const isShort = equals(b.item).text.length < 40;
  const sameCount = isShort
    ? equal(copiesIn(first), copiesIn(second))
    : loopNode(
        list(loopNode(pair, "map", [side], copiesIn(side))),
        "all",
        [counts],
        equal(index(counts, literal(0)), index(counts, literal(1))),
      );
  const isReordered = and(
    equal(call("size", first), call("size", second)),
    loopNode(first, "all", [a.item], sameCount),
  );
  // A loop over one item is CEL's way to name a value.
  return loopNode(list(list(a.range, b.range)), "all", [pair], or(equal(first, second), isReordered));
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
  if (likeness === "loose" && !loop.key) return celSameInAnyOrder(sides, depth);
  const sameItems = isPlain ? equal(a.range, b.range) : a.call("all", equals(index(b.range, a.key)));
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
