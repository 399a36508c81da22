// An update that changes nothing behind a violation is never denied for it. cel-ratchet.ts is the CEL form.
import { Fingerprints } from "../../base/json/fingerprints.js";
import { isContainer, isObject, isSameJson, own } from "../../base/json/values.js";
import type { FieldError } from "../../k8s/field/error.js";
import type { Check } from "../checks/check.js";
import type { Frame } from "../js/frame.js";
import { remember } from "../js/remember.js";
import { visitItems } from "../js/walk.js";
import { OBJECT_SLOT } from "../tree/fields.js";
import type { FieldNode } from "../tree/nodes.js";
import { acrossItems } from "./behind.js";
import { Partners, pairingSummary } from "./partners.js";
import { joined, summaryOf } from "./same-values.js";

/** Tells whether the old object had the current item's violation too, with the same values behind it. */
export type StoredTest = (error: FieldError) => boolean;

/** Runs the check on the old object, and keeps a summary of each violation that it finds there. */
function usualTest(check: Check, frame: Frame): StoredTest {
  const { loops, behind, isFunction, lookups } = check;
  // Items with no key usually pair by all their fields. With a lookup they do not: the object that an item refers to can be
  // deleted at any time, and an edit of any other field of that item would then count as a new violation.
  const pairsByValue = lookups.every(({ isOwnNamespace }) => isOwnNamespace) || isFunction;
  const fingerprints = new Fingerprints();
  const summarize = joined([
    ...loops.map((loop, depth) =>
      depth === loops.length - 1
        ? pairingSummary(loop, pairsByValue, fingerprints)
        : remember({ loops: loops.slice(0, depth + 1) }, pairingSummary(loop, false, fingerprints)),
    ),
    summaryOf(behind, "loose", fingerprints, loops.length),
  ]);
  // One call of a function may give many errors.
  const summarizeItem = isFunction ? remember({ loops }, summarize) : summarize;
  const summaryAt = (at: Frame, { reason }: FieldError): string =>
    `${isFunction ? reason : ""} ${summarizeItem(at)}`;

  const stored = new Set<string>();
  visitItems(loops, frame.old as Frame, (old) => {
    try {
      for (const error of check.find(old) ?? []) stored.add(summaryAt(old, error));
    } catch (thrown) {
      if (old.budget.isSpent) throw thrown;
      // An old value that breaks the rule's code forgives nothing, and must not block its own correction.
    }
  });
  return (error) => stored.size > 0 && stored.has(summaryAt(frame, error));
}

/** For an update. The test is made only after a violation, so a write that has none never pays for it. */
export function storedTest(check: Check, frame: Frame): StoredTest {
  const { ownRatchet, loops } = check;
  if (cannotDeny(check, frame)) return () => true;
  if (ownRatchet === undefined) return usualTest(check, frame);
  if (ownRatchet.needsNoPartners) return (error) => ownRatchet.js(frame, error);
  const applied = ownRatchet.applying && usualTest(ownRatchet.applying, frame);
  const test = loops.slice(0, -1).reduceRight(
    (inner: StoredTest, loop): StoredTest => {
      const partners = new Partners(loop);
      return (error) => partners.some(frame, () => inner(error));
    },
    (error) => ownRatchet.js(frame, error),
  );
  return (error) => applied?.(error) !== false && test(error);
}

/** Tells whether the update leaves alone all that a check reads, at the current items of its first `depth` loops. */
export function unchangedTest({ behind, loops }: Check, depth: number): (frame: Frame) => boolean {
  const summarize = summaryOf(
    acrossItems(behind, loops.slice(depth)),
    "exact",
    new Fingerprints(),
    loops.length,
  );
  return (frame) => summarize(frame) === summarize(frame.old as Frame);
}

/** The field's new and old value. If one of its parents is no object on either side, this gives those two parents. */
function newAndOldValue({ steps }: FieldNode, { values, old }: Frame): unknown[] {
  return steps.reduce(
    (pair: unknown[], { name }) => (pair.every(isObject) ? pair.map((one) => own(one, name)) : pair),
    [values[OBJECT_SLOT], old?.values[OBJECT_SLOT]],
  );
}

function isSameField(field: FieldNode, frame: Frame): boolean {
  const [now, before] = newAndOldValue(field, frame);
  if (!isContainer(now)) return now === before;
  // Many checks read one large list, so the list itself is the key of a memo.
  const known = frame.memos.get(now) as { before: unknown; isSame: boolean } | undefined;
  if (known !== undefined && known.before === before) return known.isSame;
  const isSame = isSameJson(now, before);
  frame.memos.set(now, { before, isSame });
  return isSame;
}

/** Quicker than `storedTest` and `unchangedTest`, and true only where they are: the update keeps the check's fields exactly as they were. */
export function isUntouched({ fields, ifUnchanged }: Check, frame: Frame): boolean {
  return frame.forgives && ifUnchanged !== "reported" && fields.every((field) => isSameField(field, frame));
}

/** Whether all that the check finds will be forgiven. A user's own `unchanged` function is always asked. */
export function cannotDeny(check: Check, frame: Frame): boolean {
  return !(check.isFunction && check.ownRatchet) && isUntouched(check, frame);
}
