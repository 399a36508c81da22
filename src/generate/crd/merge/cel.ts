import { isDeepStrictEqual as isEqual } from "node:util";
import { includesEqual, isObject, listAt, textAt, without } from "../../../base/json/values.js";
import { CEL_RULES } from "../../../k8s/structural/keywords.js";
import { type MergeLog, shown, type Trio } from "./log.js";
import { type SchemaNodes, subjectOf } from "./nodes.js";
import { faultsOf } from "./rule-faults.js";

type Entries = readonly unknown[];

const sameText =
  (key: string) =>
  (a: unknown, b: unknown): boolean =>
    textAt(a, [key]).trim() !== "" && textAt(a, [key]).trim() === textAt(b, [key]).trim();

/** Ways to match two entries, strictest first, so that an edited rule pairs with its older form and with no other. */
const LIKENESSES = [isEqual, sameText("rule"), sameText("message"), sameText("messageExpression")] as const;

/** For each of `entries`, the index of its partner in `others`, or -1. */
function pair(entries: Entries, others: Entries): number[] {
  const partners = entries.map(() => -1);
  for (const isLike of LIKENESSES) {
    for (const [at, entry] of entries.entries()) {
      if (partners[at] === -1)
        partners[at] = others.findIndex((other, index) => !partners.includes(index) && isLike(entry, other));
    }
  }
  return partners;
}

interface Kept {
  readonly entry: unknown;
  /** The entry's index in the existing list. */
  readonly at: number;
  /** The index of the generated entry that it replaces, or -1. */
  readonly to: number;
}

/** Prints an entry with all its members, so that a user can put it back from the report. */
export function describeRule(entry: unknown): string {
  const others = Object.entries(isObject(entry) ? without(entry, ["rule"]) : {});
  return [["rule", textAt(entry, ["rule"])], ...others]
    .map(([key, value]) => `${key} ${shown(value)}`)
    .join(", ");
}

/**
 * Returns the part of an entry that is valid in the merged schema.
 * A broken `messageExpression` or `fieldPath` is dropped, and the rule stays.
 */
function fitting(entry: unknown, nodes: SchemaNodes, log: MergeLog): unknown {
  const subject = subjectOf(nodes.label, nodes.existing);
  const faults = faultsOf(entry, nodes.existing, nodes.result);
  const fatal = faults.find(({ member }) => member === "rule");
  if (fatal) {
    log.note("dropped", subject, `${describeRule(entry)}: it ${fatal.why}`);
    return undefined;
  }
  for (const { member, why } of faults)
    log.note("dropped", subject, `the ${member} of ${describeRule(entry)}: it ${why}`);
  return isObject(entry)
    ? without(
        entry,
        faults.map(({ member }) => member),
      )
    : entry;
}

/** Merges `x-kubernetes-validations`. */
export function mergeCelRules(trio: Trio, nodes: SchemaNodes, log: MergeLog): void {
  const subject = subjectOf(nodes.label, nodes.existing);
  const [existing, generated, base] = [
    listAt(trio.existing, []),
    listAt(trio.generated, []),
    listAt(trio.base, []),
  ];
  const partners = pair(existing, generated);
  const kept: Kept[] = [];
  function keepFitting(written: unknown, at: number, to: number): void {
    const entry = fitting(written, nodes, log);
    if (entry === undefined || isEqual(entry, generated[to])) return;
    kept.push({ entry, at, to });
    log.note("kept", subject, `${CEL_RULES} ${describeRule(entry)}`);
  }

  for (const [at, written] of existing.entries()) {
    const to = partners[at] ?? -1;
    const isByHand = !includesEqual(base, written);
    if (isEqual(written, generated[to])) continue;
    if (to < 0 && !isByHand) {
      log.note("dropped", subject, `${describeRule(written)}: the generator no longer emits it`);
    } else if (to < 0 || (isByHand && includesEqual(base, generated[to]))) {
      keepFitting(written, at, to);
    } else {
      log.note("overridden", subject, `${describeRule(written)} by ${describeRule(generated[to])}`);
    }
  }
  carryEntries(trio, kept, log);
  keepRemovals(trio, partners, subject, log);
}

function carryEntries(trio: Trio, kept: readonly Kept[], log: MergeLog): void {
  if (!Array.isArray(trio.generated)) {
    if (kept.length > 0) log.carry({ ...trio, existing: kept.map(({ entry }) => entry) });
    return;
  }
  let end = trio.generated.length;
  for (const { entry, at, to } of kept) {
    log.carry({
      existing: entry,
      existingPath: [...trio.existingPath, at],
      generatedPath: [...trio.generatedPath, to < 0 ? end++ : to],
    });
  }
}

/** Removes the generated rules that were deleted by hand, if the generator has not changed them since the base. */
function keepRemovals(trio: Trio, partners: readonly number[], subject: string, log: MergeLog): void {
  for (const [index, entry] of listAt(trio.generated, []).entries()) {
    if (partners.includes(index) || !includesEqual(listAt(trio.base, []), entry)) continue;
    log.carry({ existing: undefined, existingPath: [], generatedPath: [...trio.generatedPath, index] });
    log.note("kept", subject, `the removal of ${describeRule(entry)}`);
  }
}
