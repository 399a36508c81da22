// Blocks about lists of CIDRs. An entry that is no CIDR is left to `cidr()`.

import { assuming, and as celAnd } from "../../base/cel/logic.js";
import { type Cidr, hasHostBits, parseCidr, readingsOf } from "../../base/formats/cidr.js";
import { CidrIndex } from "../../base/formats/cidr-index.js";
import { memoized } from "../../base/memoized.js";
import { alwaysPresent } from "../cel/terms.js";
import type { Check } from "../checks/check.js";
import { expressionCheck } from "../checks/expression-check.js";
import { type Rule, ruleOf } from "../checks/rule.js";
import type { Frame } from "../js/frame.js";
import { remember } from "../js/remember.js";
import { pathAt } from "../js/walk.js";
import { expressionsOf } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { FILTER, SOME } from "../operators/collections.js";
import { and, not, or } from "../operators/logic.js";
import { includes } from "../operators/membership.js";
import { IP_RANGE, IS_CIDR, OVERLAPS } from "../operators/network.js";
import { strict } from "../operators/strict.js";
import { factsOf } from "../passes/analyse.js";
import { mistypedTest } from "../passes/mistyped.js";
import { type Place, placeOf } from "../passes/place.js";
import { celCondition, toCel } from "../passes/to-cel.js";
import { toJs } from "../passes/to-js.js";
import { BOOLEAN, TEXT, TEXT_LIST } from "../schema/shape.js";
import { apply, applyToItems, demand, old } from "../tree/build.js";
import { itemOf } from "../tree/inspect.js";
import { eachLoop } from "../tree/loops.js";
import {
  bothOf,
  type CallNode,
  type Expression,
  type FieldNode,
  firstOf,
  type Loop,
  type LoopNode,
} from "../tree/nodes.js";
import type { CallOperator, LoopOperator } from "../tree/operator.js";
import { mention, pathOf } from "./wording.js";

type RangeLists = readonly Selected<readonly string[]>[];

function listsOf(given: RangeLists, usedBy: string): Expression[] {
  const lists = expressionsOf(given, usedBy);
  for (const list of lists) demand(itemOf(eachLoop(demand(list, TEXT_LIST, usedBy))), TEXT, usedBy);
  return lists;
}

const entriesOf = (list: Expression, frame: Frame): readonly unknown[] =>
  (toJs(list)(frame) as unknown[] | undefined) ?? [];

/** Visits the entries of a list that are CIDRs. */
function visitRanges(list: Expression, frame: Frame, visit: (range: Cidr) => void): void {
  const entries = entriesOf(list, frame);
  for (let index = 0; index < entries.length; index++) {
    frame.budget.step();
    const entry = entries[index];
    const range = typeof entry === "string" ? parseCidr(entry, index) : undefined;
    if (range !== undefined) visit(range);
  }
}

/** A list's ranges are indexed once for each write. */
const rangeIndexOf = memoized((list: Expression) =>
  remember(factsOf(list), (frame) => {
    const index = new CidrIndex(entriesOf(list, frame));
    visitRanges(list, frame, (range) => index.add(range));
    return index;
  }),
);

const rangeOf = (text: Expression): Expression => apply(IP_RANGE, text);
const soughtIn = ({ body }: LoopNode): CallNode => bothOf(body as CallNode)[1] as CallNode;

/** Gives the entry of the list that overlaps the range which is sought. */
const overlapFinder = memoized((search: LoopNode) => {
  const [indexAt, soughtAt] = [rangeIndexOf(search.collection), toJs(soughtIn(search))];
  return (frame: Frame): Cidr | undefined => {
    const range = soughtAt(frame) as Cidr | undefined;
    return range && indexAt(frame).overlapping(range);
  };
});

/** The same as `some` with `overlaps`, but the list is searched through an index. */
const SOME_OVERLAP: LoopOperator = {
  ...SOME,
  name: "someOverlap",
  js: (node, coder) => `${coder.call(overlapFinder(node))} !== undefined`,
  cel(node, context) {
    // What is sought is tested once, before the walk, which lets longer lists fit CEL's cost budget.
    const isRange = celCondition(apply(IS_CIDR, firstOf(soughtIn(node))), context);
    const { isPresent } = toCel(node.collection, context);
    const { guard, call, inner } = context.over(node.loop);
    return alwaysPresent(
      celAnd(isRange, isPresent, guard, call("exists", assuming(isRange, celCondition(node.body, inner)))),
    );
  },
  toleratesWrongTypes: true,
};

function overlapIn(list: Expression, entry: Expression): LoopNode {
  return applyToItems(SOME_OVERLAP, list, (loop) => apply(OVERLAPS, rangeOf(itemOf(loop)), rangeOf(entry)));
}

function overlapsNoEarlier(later: Expression, earlier: readonly Expression[]): Check {
  const entry = itemOf(eachLoop(later));
  const searches = earlier.map((list) => overlapIn(list, entry));
  // It is forgiven when the entry, and every earlier entry that it overlaps, were already in the same lists.
  const added = earlier.map((list) =>
    applyToItems(FILTER, list, (loop) => not(includes(old(list), itemOf(loop)))),
  );
  const wasStored = and(includes(old(later), entry), ...added.map((list) => not(overlapIn(list, entry))));
  const [wasStoredAt, wasMistyped] = [toJs(wasStored), mistypedTest([later, ...earlier].map(old))];
  return expressionCheck({
    holds: not(or(...searches)),
    field: entry,
    reason: "FieldValueInvalid",
    detail: `must not overlap an entry of ${earlier.map(pathOf).join(" or ")}`,
    describe(frame) {
      const search = searches.find((one) => overlapFinder(one)(frame)) as LoopNode;
      const [other, place] = [overlapFinder(search)(frame) as Cidr, placeOf(search.collection) as Place];
      const path = pathAt(place, frame);
      return `must not overlap ${other.text} at ${place.hidesIndexes ? path : path.index(other.index)}`;
    },
    ownRatchet: {
      js: (frame) => wasStoredAt(frame) === true && !wasMistyped(frame),
      cel: (context) => celCondition(wasStored, context),
    },
  });
}

/** No CIDR of one list overlaps a CIDR of an earlier list. */
export function noOverlap(...lists: RangeLists): Rule {
  return deferErrors(() => {
    const all = listsOf(lists, "noOverlap()");
    return ruleOf(
      `No entry of ${mention(all, "or")} may overlap an entry of another of these lists.`,
      all.slice(1).map((later, at) => overlapsNoEarlier(later, all.slice(0, at + 1))),
    );
  });
}

function hostBitsIn(entry: string): Cidr | undefined {
  const range = parseCidr(entry);
  return range && hasHostBits(range) ? range : undefined;
}

const HAS_HOST_BITS = strict({
  name: "hasHostBits",
  takes: [TEXT],
  gives: BOOLEAN,
  js: (entry: string) => hostBitsIn(entry) !== undefined,
});

/** No CIDR has host bits: `192.168.1.5/24` could mean the network or the host. It has no CEL form. */
export function noHostBits(...lists: RangeLists): Rule {
  return deferErrors(() => {
    const all = listsOf(lists, "noHostBits()");
    const checks = all.map((list) => {
      const entry = itemOf(eachLoop(list));
      function describe(frame: Frame): string {
        const { network, host } = readingsOf(hostBitsIn(toJs(entry)(frame) as string) as Cidr);
        return `has host bits: write ${network} for the network or ${host} for the host`;
      }
      const holds = not(apply(HAS_HOST_BITS, entry));
      return expressionCheck({ holds, reason: "FieldValueInvalid", detail: "", describe });
    });
    return ruleOf(`No entry of ${mention(all, "or")} may have host bits.`, checks);
  });
}

function coverIn(index: CidrIndex, range: Cidr | undefined, at: unknown): Cidr | undefined {
  const cover = range && index.overlapping(range);
  return cover?.index === at ? undefined : cover;
}

/** Gives the other entry of a loop's list that covers the current one. */
const coverFinder = memoized((loop: Loop) => {
  const [indexAt, rangeAt] = [rangeIndexOf(loop.over), toJs(rangeOf(itemOf(loop)))];
  return (frame: Frame): Cidr | undefined => {
    const index = indexAt(frame);
    return index.isDisjoint
      ? undefined
      : coverIn(index, rangeAt(frame) as Cidr | undefined, frame.keys[loop.slot]);
  };
});

/** Its operand is the item of a loop of `each`. */
const IS_COVERED: CallOperator = {
  kind: "call",
  name: "isCovered",
  typeOf: () => BOOLEAN,
  js: (node, coder) => `${coder.call(coverFinder((firstOf(node) as FieldNode).root as Loop))} !== undefined`,
};

function isNotCovered(list: Expression): Check {
  const loop = eachLoop(list);
  const coveredEntries = remember(factsOf(list), (frame) => {
    const [covered, index] = [new Set<unknown>(), rangeIndexOf(loop.over)(frame)];
    visitRanges(list, frame, (range) => {
      if (coverIn(index, range, range.index)) covered.add(range.text);
    });
    return covered;
  });
  const wasMistyped = mistypedTest([old(list)]);
  return expressionCheck({
    holds: not(apply(IS_COVERED, itemOf(loop))),
    reason: "FieldValueInvalid",
    detail: "",
    describe: (frame) => `has no effect: ${coverFinder(loop)(frame)?.text} covers it`,
    ownRatchet: {
      js: (frame, { value }) => coveredEntries(frame.old as Frame).has(value) && !wasMistyped(frame),
    },
  });
}

/** No CIDR lies inside another of its list, or repeats one. It has no CEL form. */
export function noCoveredRange(...lists: RangeLists): Rule {
  return deferErrors(() => {
    const all = listsOf(lists, "noCoveredRange()");
    return ruleOf(
      `No entry of ${mention(all, "or")} may lie inside another, or repeat one.`,
      all.map(isNotCovered),
    );
  });
}
