// An update that changes nothing behind a violation is never refused for it.
// The webhook, the policies and the CRDs all take their test of that from here.
import { and, FALSE, TRUE } from "../../base/cel/logic.js";
import type { Cel } from "../../base/cel/tree.js";
import { Fingerprints } from "../../base/json/fingerprints.js";
import type { FieldError } from "../../k8s/field/error.js";
import type { CelScope, Expression, Loop, Selector } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import { visitItems } from "../expression/loop.js";
import { remember } from "../expression/remember.js";
import { fieldsIn, nameOf } from "../expression/selector.js";
import { sameTerms } from "../expression/terms.js";
import { acrossItems, type Behind, declared, isLossy, keysOf, loopsOf, sourceOf } from "./behind.js";
import { celSame, identifier, joined } from "./likeness.js";
import { celPartners, celSomeEqualItem, Partners, pairingIdentifier } from "./pairing.js";

/** What the ratchet needs to know of a check. */
export interface Ratcheted {
  /** All that it evaluates. */
  readonly expressions: readonly Expression[];
  /** It runs once for each item of the last of these. */
  readonly loops: readonly Loop[];
  /** How many of those loops it reads the old item of. */
  readonly pairedLoops: number;
  readonly behind: readonly Behind[];
  /** A plain function, whose errors do not follow from `behind` in any known way. */
  readonly isFunction: boolean;
  find(frame: Frame): Iterable<FieldError> | undefined;
  readonly cel: { fails(scope: CelScope): Cel } | undefined;
  /** It cannot fail while nothing changes, so that needs no test. */
  readonly needsChange?: boolean | undefined;
  readonly ownTest?: OwnTest | undefined;
  /** An item with no key pairs with any old one that has the same values behind, whatever its other fields. */
  readonly pairsLoosely?: boolean | undefined;
}

/** Takes the place of the usual test, for a check that compares items with each other. All but its last loop are paired. */
export interface OwnTest {
  js(frame: Frame, error: FieldError): boolean;
  cel?(scope: CelScope): Cel;
  /** `js` looks at the whole of the old object, so no item has to pair with an old one. */
  readonly needsNoPartners?: boolean;
  /** Fails where the check applies. That must have been so before as well. */
  readonly applying?: Ratcheted | undefined;
}

/** Tells whether the old object had a violation of the current item too, with the same values behind it. */
export type StoredTest = (error: FieldError) => boolean;

function usualTest(check: Ratcheted, frame: Frame): StoredTest {
  const { loops, behind, isFunction, pairsLoosely } = check;
  const fingerprints = new Fingerprints();
  const parts = [
    ...loops.map((loop, depth) =>
      depth === loops.length - 1
        ? pairingIdentifier(loop, !pairsLoosely, fingerprints)
        : remember(loop.item, pairingIdentifier(loop, false, fingerprints)),
    ),
    identifier(behind, "loose", fingerprints, loops.length),
  ];
  const identify = joined(parts);
  // One call of a function may give many errors.
  const identifyItem = isFunction ? remember({ loops, readsOld: false }, identify) : identify;
  const identityOf = (at: Frame, { reason }: FieldError): string =>
    `${isFunction ? reason : ""} ${identifyItem(at)}`;

  const stored = new Set<string>();
  visitItems(loops, frame.old as Frame, (old) => {
    try {
      for (const error of check.find(old) ?? []) stored.add(identityOf(old, error));
    } catch (thrown) {
      if (old.budget.isSpent) throw thrown;
      // An old value that breaks the rule's code forgives nothing, and must not block its own correction.
    }
  });
  return (error) => stored.size > 0 && stored.has(identityOf(frame, error));
}

/** For an update. It is made only after a violation, so an allowed write never pays for it. */
export function storedTest(check: Ratcheted, frame: Frame): StoredTest {
  const { ownTest, loops } = check;
  if (ownTest === undefined) return usualTest(check, frame);
  if (ownTest.needsNoPartners) return (error) => ownTest.js(frame, error);
  const applied = ownTest.applying && usualTest(ownTest.applying, frame);
  const test = loops.slice(0, -1).reduceRight(
    (inner: StoredTest, loop): StoredTest => {
      const partners = new Partners(loop);
      return (error) => partners.some(frame, () => inner(error));
    },
    (error) => ownTest.js(frame, error),
  );
  return (error) => applied?.(error) !== false && test(error);
}

/** Pairs all but the last loop by key, and leaves the last to `innermost`. */
function celInOuterItems(
  loops: readonly Loop[],
  now: CelScope,
  same: (depth: number, old: CelScope) => Cel,
  innermost: (old: CelScope) => Cel,
): Cel {
  function from(depth: number, old: CelScope): Cel {
    if (depth >= loops.length - 1) return and(same(depth, old), innermost(old));
    const { sameKey, inner, call } = celPartners(loops[depth] as Loop, now, old);
    return and(same(depth, old), call("exists", and(sameKey, from(depth + 1, inner))));
  }
  return from(0, now.old);
}

/** The CEL form of `storedTest`, for a policy. */
export function celWasStored(check: Ratcheted, now: CelScope): Cel {
  const { loops, behind, ownTest } = check;
  if (ownTest?.cel) {
    const { cel, applying } = ownTest;
    const own = celInOuterItems(
      loops,
      now,
      () => TRUE,
      (old) => cel(now.withOld(old)),
    );
    return and(applying ? celWasStored(applying, now) : TRUE, own);
  }

  const last = loops.at(-1);
  // Items that pair by value have the same declared fields already.
  const isByValue = last !== undefined && last.key === undefined && keysOf(last).length === 0;
  const implied = new Set((isByValue ? declared(last.item) : []).map((one) => sourceOf(one, "loose")));
  function same(depth: number, old: CelScope): Cel {
    const here = behind.filter(
      (one) => loopsOf(one).length === depth && !implied.has(sourceOf(one, "loose")),
    );
    return celSame(here, now, old, "loose");
  }
  const mayDiffer = behind.some((one) => isLossy(one) || (check.isFunction && "loop" in one));
  const failed = (old: CelScope): Cel => (mayDiffer && check.cel ? check.cel.fails(old) : TRUE);
  return celInOuterItems(loops, now, same, (old) =>
    last
      ? celSomeEqualItem(last, now, old, (item) => and(same(loops.length, item), failed(item)))
      : failed(old),
  );
}

/** Tells whether the update leaves alone all that a check reads, at the current items of its first `depth` loops. */
export function unchangedTest({ behind, loops }: Ratcheted, depth: number): (frame: Frame) => boolean {
  const identify = identifier(
    acrossItems(behind, loops.slice(depth)),
    "exact",
    new Fingerprints(),
    loops.length,
  );
  return (frame) => identify(frame) === identify(frame.old as Frame);
}

/** The CEL form of `unchangedTest`, at the items that the check pairs. */
export function celUnchanged({ behind, loops, pairedLoops, needsChange }: Ratcheted, scope: CelScope): Cel {
  if (needsChange) return FALSE;
  return celSame(acrossItems(behind, loops.slice(pairedLoops)), scope, scope.old, "exact");
}

/** The fields that some checks read, each as the outermost list that holds it, if any. */
export function outermostFields(checks: readonly Ratcheted[]): Selector[] {
  const expressions = checks.flatMap(({ expressions, loops }) => [
    ...expressions,
    ...loops.map(({ collection }) => collection),
  ]);
  const fields = fieldsIn(expressions).filter(({ loops }) => loops.length === 0);
  return [...new Map(fields.map((field) => [field.source, field])).values()];
}

/** A test that costs next to nothing and implies the others: those fields are stored just as they were. */
export function celUntouched(checks: readonly Ratcheted[], scope: CelScope): Cel {
  const tests = outermostFields(checks).map((field) => {
    const same = sameTerms(field.cel(scope), field.cel(scope.old));
    return field.type.kind === "scalar" ? same : scope.share(`untouched ${nameOf(field)}`, same);
  });
  return and(...tests);
}
