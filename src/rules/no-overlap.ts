import { and, not, or } from "../cel/logic.js";
import { type FieldError, fieldError } from "../field/error.js";
import { type Cidr, cidrsIn, parseCidr } from "../formats/cidr.js";
import { CidrIndex } from "../formats/cidr-index.js";
import { itemsOf } from "../validator/classify.js";
import { type Selected, selectorOf } from "../validator/field.js";
import type { CelScope, Check, Rule, Values } from "../validator/rule.js";
import type { Selector } from "../validator/selector.js";
import { mention } from "./wording.js";

function overlapsEarlier(later: Selector, earlier: readonly Selector[]): Check {
  const entriesOf = (values: Values, at: number): readonly unknown[] => itemsOf(values[`earlier${at}`]);

  function* run(values: Values): Generator<FieldError> {
    if (values.later === undefined) return;
    const lists = earlier.map(({ path }, at) => ({
      path,
      index: new CidrIndex(cidrsIn(entriesOf(values, at))),
    }));
    for (const entry of cidrsIn(itemsOf(values.later))) {
      for (const { path, index } of lists) {
        const other = index.overlapping(entry);
        if (other === undefined) continue;
        const detail = `must not overlap ${other.text} at ${path.index(other.index)}`;
        yield fieldError.invalid(later.path.index(entry.index), entry.text, detail);
        break;
      }
    }
  }

  /** Forgiven when the entry, and every earlier entry that it overlaps, were already in the same lists. */
  function unchanged(now: Values, old: Values): (error: FieldError) => boolean {
    const oldEntries = new Set(itemsOf(old.later));
    const addedEntries = earlier.flatMap((_, at) => {
      const stored = new Set(entriesOf(old, at));
      return entriesOf(now, at).filter((entry) => !stored.has(entry));
    });
    const added = new CidrIndex(cidrsIn(addedEntries));
    return ({ value }) => oldEntries.has(value) && !added.overlapping(parseCidr(value as string) as Cidr);
  }

  function violations(scope: CelScope): string {
    const overlaps = or(
      "cidr(other).containsIP(cidr(range).ip())",
      "cidr(range).containsIP(cidr(other).ip())",
    );
    const inEarlierLists = earlier.map((list) => {
      const wasStored = and(`range in ${scope.old(later)}`, `other in ${scope.old(list)}`);
      return `${scope.now(list)}.exists(other, ${and("isCIDR(other)", overlaps, not(wasStored))})`;
    });
    const detail = `must not overlap an entry of ${earlier.map(({ path }) => path).join(" or ")}`;
    const report = scope.report(fieldError.invalid(later.path.each(), undefined, detail), "i");
    return `${scope.now(later)}.transformList(i, range, ${and("isCIDR(range)", or(...inEarlierLists))}, ${report})`;
  }

  const reads = { later, ...Object.fromEntries(earlier.map((list, at) => [`earlier${at}`, list])) };
  return { reads, shallow: true, run, unchanged, cel: { violations } };
}

/** No CIDR of one list overlaps a CIDR of an earlier list. */
export function noOverlap(...lists: readonly Selected<readonly string[]>[]): Rule {
  const selectors = lists.map(selectorOf);
  return {
    description: `No entry of ${mention(lists, "or")} may overlap an entry of another of these lists.`,
    sort: "state",
    severity: "deny",
    checks: selectors.slice(1).map((later, at) => overlapsEarlier(later, selectors.slice(0, at + 1))),
  };
}
