// Blocks about lists of CIDRs. An entry that is no CIDR is left to `cidr()`.

import { type Cidr, hasHostBits, parseCidr, readingsOf } from "../../base/formats/cidr.js";
import { CidrIndex } from "../../base/formats/cidr-index.js";
import { type CheckDefinition, expressionCheck } from "../checks/expression-check.js";
import { mistypedTest } from "../checks/mistyped.js";
import { type Check, type Rule, ruleOf } from "../checks/rule.js";
import { alwaysPresent, celCondition, demand, expression } from "../expression/build.js";
import type { Expression, Loop, Place } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import { eachLoop, pathAt } from "../expression/loop.js";
import { remember } from "../expression/remember.js";
import { expressionsOf } from "../language/arguments.js";
import { deferErrors } from "../language/mistake.js";
import type { Selected } from "../language/types.js";
import { old } from "../operators/change.js";
import { filter, some } from "../operators/collections.js";
import { and, not, or } from "../operators/logic.js";
import { includes } from "../operators/lookup.js";
import { ipRange, isCidr, overlaps } from "../operators/network.js";
import { BOOLEAN, TEXT, TEXT_LIST } from "../schema/shape.js";
import { mention, pathOf } from "./wording.js";

type RangeLists = readonly Selected<readonly string[]>[];

function listsOf(given: RangeLists, usedBy: string): Expression[] {
  const lists = expressionsOf(given, usedBy);
  for (const list of lists) demand(eachLoop(demand(list, TEXT_LIST, usedBy)).item, TEXT, usedBy);
  return lists;
}

const entriesOf = (list: Expression, frame: Frame): readonly unknown[] =>
  (list.evaluate(frame) as unknown[] | undefined) ?? [];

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

function indexOf(list: Expression): (frame: Frame) => CidrIndex {
  return remember(list, (frame) => {
    const index = new CidrIndex(entriesOf(list, frame));
    visitRanges(list, frame, (range) => index.add(range));
    return index;
  });
}

function rangeAt({ item }: Loop, frame: Frame): Cidr | undefined {
  const text = item.evaluate(frame) as string | undefined;
  return text === undefined ? undefined : parseCidr(text);
}

interface Search extends Expression {
  found(frame: Frame): Cidr | undefined;
}

/** Whether an entry of `list` overlaps the current item of `loop`. It is `some`, with an index in the place of the walk. */
function overlapIn(list: Expression, loop: Loop): Search {
  const index = indexOf(list);
  function found(frame: Frame): Cidr | undefined {
    const range = rangeAt(loop, frame);
    return range && index(frame).overlapping(range);
  }
  // The current item is tested once, before the walk, which lets longer lists fit CEL's cost budget.
  const range = ipRange(loop.item);
  const tested: Expression = { ...range, cel: (scope) => alwaysPresent(range.cel(scope).value) };
  const walk = some(list, ({ item }) => overlaps(ipRange(item), tested));
  const { cel } = and(isCidr(loop.item), walk);
  return { ...walk, cel, skipsMistyped: true, found, evaluate: (frame) => found(frame) !== undefined };
}

function overlapsNoEarlier(later: Expression, earlier: readonly Expression[]): Check {
  const loop = eachLoop(later);
  const searches = earlier.map((list) => overlapIn(list, loop));
  // Forgiven when the entry, and every earlier entry that it overlaps, were already in the same lists.
  const added = earlier.map((list) => filter(list, ({ item }) => not(includes(old(list), item))));
  const wasStored = and(includes(old(later), loop.item), ...added.map((list) => not(overlapIn(list, loop))));
  const wasMistyped = mistypedTest([later, ...earlier].map(old), []);
  return expressionCheck({
    holds: not(or(...searches)),
    field: loop.item,
    reason: "FieldValueInvalid",
    detail: `must not overlap an entry of ${earlier.map(pathOf).join(" or ")}`,
    describe(frame) {
      const at = searches.findIndex((search) => search.evaluate(frame));
      const other = searches[at]?.found(frame) as Cidr;
      const place = earlier[at]?.place as Place;
      const path = pathAt(place, frame);
      return `must not overlap ${other.text} at ${place.hidesIndexes ? path : path.index(other.index)}`;
    },
    ownTest: {
      js: (frame) => wasStored.evaluate(frame) === true && !wasMistyped(frame),
      cel: (scope) => celCondition(wasStored, scope),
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

/** A check of each entry that has no CEL form. `complaint` gives the detail of its error, if it has one. */
function entryCheck(
  loop: Loop,
  complaint: (frame: Frame) => string | undefined,
  more?: Pick<CheckDefinition, "ownTest">,
): Check {
  const holds = expression({
    type: BOOLEAN,
    source: loop.item.source,
    operands: [loop.item],
    evaluate: (frame) => complaint(frame) === undefined,
    cel() {
      throw new Error("it has no CEL form");
    },
  });
  return expressionCheck({
    holds,
    reason: "FieldValueInvalid",
    detail: "",
    describe: (frame) => complaint(frame) as string,
    hasNoCel: true,
    ...more,
  });
}

/** No CIDR has host bits: `192.168.1.5/24` could mean the network or the host. It has no CEL form. */
export function noHostBits(...lists: RangeLists): Rule {
  return deferErrors(() => {
    const all = listsOf(lists, "noHostBits()");
    const checks = all.map((list) => {
      const loop = eachLoop(list);
      return entryCheck(loop, (frame) => {
        const range = rangeAt(loop, frame);
        if (range === undefined || !hasHostBits(range)) return undefined;
        const { network, host } = readingsOf(range);
        return `has host bits: write ${network} for the network or ${host} for the host`;
      });
    });
    return ruleOf(`No entry of ${mention(all, "or")} may have host bits.`, checks);
  });
}

function coverIn(index: CidrIndex, range: Cidr | undefined, at: unknown): Cidr | undefined {
  const cover = range && index.overlapping(range);
  return cover?.index === at ? undefined : cover;
}

/** No CIDR lies inside another of its list, or repeats one. It has no CEL form. */
export function noCoveredRange(...lists: RangeLists): Rule {
  return deferErrors(() => {
    const all = listsOf(lists, "noCoveredRange()");
    const checks = all.map((list) => {
      const [loop, index] = [eachLoop(list), indexOf(list)];
      const coveredEntries = remember(list, (frame) => {
        const covered = new Set<unknown>();
        visitRanges(list, frame, (range) => {
          if (coverIn(index(frame), range, range.index)) covered.add(range.text);
        });
        return covered;
      });
      const wasMistyped = mistypedTest([old(list)], []);
      function complaint(frame: Frame): string | undefined {
        const ranges = index(frame);
        const cover = ranges.isDisjoint
          ? undefined
          : coverIn(ranges, rangeAt(loop, frame), frame.keys[loop.slot]);
        return cover && `has no effect: ${cover.text} covers it`;
      }
      return entryCheck(loop, complaint, {
        ownTest: {
          js: (frame, { value }) => coveredEntries(frame.old as Frame).has(value) && !wasMistyped(frame),
        },
      });
    });
    return ruleOf(`No entry of ${mention(all, "or")} may lie inside another, or repeat one.`, checks);
  });
}
