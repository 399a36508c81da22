import { and, concat, linesOf, not, operand, or } from "../cel/logic.js";
import type { CelValue } from "../cel/value.js";
import {
  type CelCondition,
  type CelScope,
  type Check,
  fieldsRead,
  mapReads,
  type Rule,
} from "../validator/rule.js";
import {
  isCell,
  itemOf,
  keyOf,
  type ListSelector,
  outermost,
  type Selector,
  scopeOf,
} from "../validator/selector.js";
import { optionalField } from "./dialect.js";
import { leavesOf } from "./records.js";

/** How a check reaches its fields in the new or the old object. */
interface Side {
  read(selector: Selector): CelValue;
  items(list: ListSelector): string;
  /** The variable that holds an item of `list`. */
  item(list: Selector): string;
}

interface Sides {
  readonly now: Side;
  readonly old: Side;
  readonly usesRecords: boolean;
}

const indexName = (depth: number): string => ["i", "j", "k"][depth] ?? `i${depth}`;

/** Records serve scalars. A template that reads a container inside a list gets it as it is stored. */
function sidesOf(reads: readonly Selector[], scope: CelScope): Sides {
  const innermost = scopeOf(reads).at(-1);
  const usesRecords =
    innermost !== undefined &&
    [...reads.filter(({ lists }) => lists.length > 0), ...leavesOf(itemOf(innermost))].every(isCell) &&
    scopeOf(reads).every((list) => list === innermost || list.shape.item.kind === "object");

  function side(which: "now" | "old", stem: string): Side {
    const item = ({ lists }: Selector): string => (lists.length === 0 ? stem : `${stem}${lists.length + 1}`);
    function read(selector: Selector): CelValue {
      const list = selector.lists.at(-1);
      if (list === undefined) return scope[which](selector);
      return usesRecords ? scope.cell(item(list), selector) : scope[which](selector, item(list));
    }
    const items = (list: ListSelector): string =>
      usesRecords && list.lists.length === 0 ? scope.records(which, list) : `${read(list)}`;
    return { read, items, item };
  }
  return { now: side("now", "item"), old: side("old", "old"), usesRecords };
}

/** The CEL form of `Fingerprints.pairing`. */
function pairing(list: ListSelector, byValue: boolean, { now, old, usesRecords }: Sides): string[] {
  const same = (selector: Selector): string => now.read(selector).equals(old.read(selector), "loose");
  const sameItem = (): string =>
    usesRecords ? `${now.item(list)} == ${old.item(list)}` : same(itemOf(list));
  const key = keyOf(list);
  if (key === undefined) return byValue ? [sameItem()] : [];
  return byValue ? [same(key), or(now.read(key).isSet, sameItem())] : [same(key)];
}

/** The CEL form of `createRatchet`: the old object had this violation, with the same values behind it. */
function wasStored(check: Check, { holds }: CelCondition, sides: Sides, scope: CelScope): string {
  const { now, old } = sides;
  const reads = Object.values(check.reads);
  const lists = scopeOf(reads);
  const innermost = lists.at(-1);

  function isSame(read: Selector): string {
    const isPairedWhole =
      innermost?.shape.key === undefined && read.lists.length === lists.length && lists.length > 0;
    if (isPairedWhole) return "true";
    const same = now.read(read).equals(old.read(read), "loose");
    const isShared = read.lists.length === 0 && read.shape.kind !== "scalar";
    return isShared ? scope.variable(`same ${read.steps.at(-1)?.name}`, same) : same;
  }
  // Equal scalars give an equal verdict; containers that are only loosely equal may not.
  const oldValues = mapReads(check, old.read);
  const failed = reads.every(({ shape }) => shape.kind === "scalar")
    ? "true"
    : not(holds(oldValues, oldValues));
  const sameValues = and(failed, ...reads.map(isSame));

  function inOld(list: ListSelector, depth: number): string {
    const inner = lists[depth + 1];
    if (inner === undefined && sides.usesRecords && list.shape.key === undefined && sameValues === "true") {
      return `${now.item(list)} in ${old.items(list)}`;
    }
    const condition = and(
      ...pairing(list, inner === undefined, sides),
      inner ? inOld(inner, depth + 1) : sameValues,
    );
    return `${old.items(list)}.exists(${old.item(list)}, ${condition})`;
  }
  return lists[0] === undefined ? and("oldObject != null", sameValues) : inOld(lists[0], 0);
}

function conditionViolations(
  check: Check,
  condition: CelCondition,
  scope: CelScope,
  isRatcheted: boolean,
): string {
  const reads = Object.values(check.reads);
  const sides = sidesOf(reads, scope);
  const { now, old } = sides;
  const lists = scopeOf(reads);
  const fails = not(condition.holds(mapReads(check, now.read), mapReads(check, old.read)));
  const isViolated = isRatcheted ? and(fails, `!(${wasStored(check, condition, sides, scope)})`) : fails;
  const report = scope.report(condition.error, ...lists.map((_, depth) => indexName(depth)));
  if (lists.length === 0) return `${operand(isViolated, ["?"])} ? [${report}] : []`;

  const found = lists.reduceRight((inner, list, depth) => {
    const body = depth === lists.length - 1 ? `${isViolated}, ${report}` : `${inner}.join("\\n")`;
    return `${now.items(list)}.transformList(${indexName(depth)}, ${now.item(list)}, ${body})`;
  }, "");
  return lists.length === 1 ? found : linesOf(found);
}

/** Raw values are compared, at next to no cost, so that an object of any size can lose its finalizer. */
function isSkipped(rule: Rule): string {
  const fields = fieldsRead(rule).map(outermost);
  const unchanged = new Set(
    fields.map((one) => `${optionalField("object", one)} == ${optionalField("oldObject", one)}`),
  );
  return rule.sort === "transition"
    ? or("oldObject == null", and(...unchanged))
    : and("oldObject != null", ...unchanged);
}

/** CEL for the list of a rule's violations, each as its line of the message. */
export function ruleExpression(rule: Rule, scope: CelScope, isRatcheted: boolean): string {
  const violations = concat(
    rule.checks.flatMap((check) => {
      if (check.cel === undefined) return [];
      if ("violations" in check.cel) return check.cel.violations(scope);
      return conditionViolations(check, check.cel, scope, isRatcheted && rule.sort === "state");
    }),
  );
  return rule.sort === "requester" ? violations : `${isSkipped(rule)} ? [] : (${violations})`;
}
