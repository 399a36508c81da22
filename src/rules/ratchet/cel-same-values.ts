// The CEL form of same-values.ts.
import { and, equal, not, or, TRUE } from "../../base/cel/logic.js";
import { binary, type Cel, call, loop as celLoop, index, list, literal, local } from "../../base/cel/tree.js";
import { type CelContext, celSize, type Iteration } from "../cel/context.js";
import { sameTerms } from "../cel/terms.js";
import { nameOf } from "../passes/place.js";
import { celCondition, toCel } from "../passes/to-cel.js";
import { isOverMap } from "../tree/inspect.js";
import { depthOf } from "../tree/loops.js";
import type { Behind, ItemsBehind, Likeness } from "./behind.js";

/** The two sides of a comparison of items. */
interface Sides {
  readonly a: Iteration;
  readonly b: Iteration;
  /** Whether the current item of `a` equals `item`, as an item of `b`. */
  equals(item: Cel): Cel;
}

function celSameEntries({ a, b, equals }: Sides, counts: (context: CelContext) => Cel, countsInA: Cel): Cel {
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
  const copiesIn = (items: Cel): Cel => call("size", celLoop(items, "filter", [b.item], equals(b.item)));
  const isShort = equals(b.item).text.length < 40;
  const sameCount = isShort
    ? equal(copiesIn(first), copiesIn(second))
    : celLoop(
        list(celLoop(pair, "map", [side], copiesIn(side))),
        "all",
        [counts],
        equal(index(counts, literal(0)), index(counts, literal(1))),
      );
  const isReordered = and(
    equal(call("size", first), call("size", second)),
    celLoop(first, "all", [a.item], sameCount),
  );
  // A loop over one item is CEL's way to name a value.
  return celLoop(list(list(a.range, b.range)), "all", [pair], or(equal(first, second), isReordered));
}

function celSameItems(behind: ItemsBehind, now: CelContext, old: CelContext, likeness: Likeness): Cel {
  const { loop, of, only } = behind;
  const depth =
    loop.owner === "params" ? `Of${loop.name}` : depthOf(loop) === 0 ? "" : `${depthOf(loop) + 1}`;
  const [a, b] = [now.over(loop, `a${depth}`), old.over(loop, `b${depth}`)];
  const equals = (item: Cel): Cel => celSame(of, a.inner, old.withItem(loop, item, a.key), likeness);
  // Both objects have the same parameters, so only what is read at each item can differ.
  if (loop.owner === "params") return a.call("all", equals(a.item));
  const sides = { a, b, equals };
  const isPlain = !now.meetsNull(loop) && equals(b.item).text === equal(a.item, b.item).text;
  if (isOverMap(loop) && !isPlain) {
    const counts = (context: CelContext): Cel => (only ? celCondition(only, context) : TRUE);
    return celSameEntries(sides, counts, counts(now.withItem(loop, index(a.range, b.key), b.key)));
  }

  const sameSize = equal(celSize(a), celSize(b));
  if (equals(b.item).text === TRUE.text) return sameSize;
  if (likeness === "loose" && !isOverMap(loop)) return celSameInAnyOrder(sides, depth);
  const sameItems = isPlain ? equal(a.range, b.range) : a.call("all", equals(index(b.range, a.key)));
  return and(sameSize, or(not(a.guard), not(b.guard), sameItems));
}

export function celSame(
  behind: readonly Behind[],
  now: CelContext,
  old: CelContext,
  likeness: Likeness,
): Cel {
  const tests = behind.map((one) => {
    if ("loop" in one)
      return now.share(`same ${nameOf(one.loop.over)}`, celSameItems(one, now, old, likeness));
    const value = one[likeness];
    return value === undefined ? TRUE : sameTerms(toCel(value, now), toCel(value, old));
  });
  return and(...tests);
}
