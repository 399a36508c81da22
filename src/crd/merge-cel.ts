import { isDeepStrictEqual as isEqual } from "node:util";
import { listAt, textAt } from "../formats/json.js";
import { CEL_RULES } from "./definitions.js";
import { brief, type MergeLog, type Trio } from "./merge-log.js";

type Entries = readonly unknown[];

const sameText =
  (key: string) =>
  (a: unknown, b: unknown): boolean =>
    textAt(a, [key]).trim() !== "" && textAt(a, [key]).trim() === textAt(b, [key]).trim();

/** Closest likeness first, so that an edited rule pairs with its older form and with no other. */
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

const describe = (entry: unknown): string => `rule ${brief(textAt(entry, ["rule"]))}`;
const isAmong = (entry: unknown, entries: Entries): boolean => entries.some((one) => isEqual(one, entry));

function flagForReview(entry: unknown, vanished: readonly string[], place: string, log: MergeLog): void {
  if (vanished.length === 0) return;
  const words = new Set(textAt(entry, ["rule"]).split(/\W+/));
  const named = vanished.filter((field) => words.has(field.split(".").at(-1) ?? ""));
  const fields = (named.length > 0 ? named : vanished).slice(0, 3).join(", ");
  log.note(
    "review",
    place,
    `${describe(entry)} ${named.length > 0 ? "names" : "stands above"} what is gone or changed type: ${fields}`,
  );
}

/** Merges `x-kubernetes-validations`. `vanished` lists the fields below that a kept rule can no longer read. */
export function mergeCelRules(
  trio: Trio,
  vanished: () => readonly string[],
  place: string,
  log: MergeLog,
): void {
  const [existing, generated, base] = [
    listAt(trio.existing, []),
    listAt(trio.generated, []),
    listAt(trio.base, []),
  ];
  const partners = pair(existing, generated);
  const kept: { at: number; to: number }[] = [];

  for (const [at, entry] of existing.entries()) {
    const to = partners[at] ?? -1;
    const isByHand = !isAmong(entry, base);
    if (to >= 0 && isEqual(entry, generated[to])) continue;
    if (to < 0 && !isByHand) {
      log.note("dropped", place, `${describe(entry)}: the generator no longer emits it`);
    } else if (to < 0 || (isByHand && isAmong(generated[to], base))) {
      kept.push({ at, to });
      log.note("kept", place, `${CEL_RULES} ${describe(entry)}`);
      flagForReview(entry, vanished(), place, log);
    } else {
      log.note("overridden", place, `${describe(entry)} by ${describe(generated[to])}`);
    }
  }
  carryEntries(trio, kept, log);
  keepRemovals(trio, partners, place, log);
}

function carryEntries(trio: Trio, kept: readonly { at: number; to: number }[], log: MergeLog): void {
  const existing = listAt(trio.existing, []);
  if (Array.isArray(trio.generated)) {
    let end = trio.generated.length;
    for (const { at, to } of kept) {
      log.carry({
        existing: existing[at],
        existingPath: [...trio.existingPath, at],
        generatedPath: [...trio.generatedPath, to < 0 ? end++ : to],
      });
    }
  } else if (kept.length === existing.length && kept.length > 0) {
    log.carry(trio);
  } else if (kept.length > 0) {
    log.set(
      trio.generatedPath,
      kept.map(({ at }) => existing[at]),
    );
  }
}

/** Rules that were deleted by hand, and that the generator emits as before. */
function keepRemovals(trio: Trio, partners: readonly number[], place: string, log: MergeLog): void {
  for (const [index, entry] of listAt(trio.generated, []).entries()) {
    if (partners.includes(index) || !isAmong(entry, listAt(trio.base, []))) continue;
    log.carry({ existing: undefined, existingPath: [], generatedPath: [...trio.generatedPath, index] });
    log.note("kept", place, `the removal of ${describe(entry)}`);
  }
}
