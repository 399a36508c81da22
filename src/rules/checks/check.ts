// A rule is a list of checks. A check is one test of some fields, with one kind of error.

import type { Cel } from "../../base/cel/tree.js";
import { distinctBy } from "../../base/distinct.js";
import type { FieldError, Reason } from "../../k8s/field/error.js";
import type { CelContext } from "../cel/context.js";
import type { Frame } from "../js/frame.js";
import type { Query } from "../js/lookups.js";
import type { Message } from "../language/text.js";
import { factsOf, factsOfAll, fieldsIn } from "../passes/analyse.js";
import { idOf } from "../passes/identity.js";
import { paramsIn } from "../passes/params.js";
import type { Place } from "../passes/place.js";
import type { Behind } from "../ratchet/behind.js";
import type { Scalar } from "../schema/shape.js";
import type { Lookup } from "../tree/lookup.js";
import { loopsAround } from "../tree/loops.js";
import type { Expression, FieldNode, Loop } from "../tree/nodes.js";

/** What follows from a check's expressions. */
export interface CheckFacts {
  /** All that it evaluates. */
  readonly expressions: readonly Expression[];
  /** It runs once for each item of the last of these. */
  readonly loops: readonly Loop[];
  /** How many of those loops it reads the old item of. */
  readonly pairedLoops: number;
  /** The fields of the object that it reads. For a field inside a list, this has the outermost list. */
  readonly fields: readonly FieldNode[];
  /** It runs on an update alone. */
  readonly needsOld: boolean;
  /** It runs only where the requester is known. */
  readonly needsUser: boolean;
  /** It reads `request`, or runs on a create alone. So it says nothing of an object at rest. */
  readonly needsRequest: boolean;
  /** It runs only where these other objects are known. */
  readonly lookups: readonly Lookup[];
  /** The names of the parameters that it reads. */
  readonly params: readonly string[];
  readonly hasCelForm: boolean;
}

export interface Check extends Omit<CheckFacts, "hasCelForm"> {
  /** The errors at the frame's current items. */
  find(frame: Frame): Iterable<FieldError> | undefined;
  /** Where this is true, `find` finds nothing. A function has none. */
  readonly passes?: Expression;
  readonly cel: CelForm | undefined;
  /** It is a function that an author wrote, whose errors do not follow from its fields in any known way. */
  readonly isFunction: boolean;
  readonly behind: readonly Behind[];
  /** When an update leaves the values behind a violation alone, it is allowed with a warning, allowed in silence, or still a violation. */
  readonly ifUnchanged: "forgiven" | "ignored" | "reported";
  /** It can fail only when something changes, so the ratchet need not test for that. */
  readonly needsChange?: boolean | undefined;
  /** It runs on a create alone. */
  readonly needsCreate?: boolean | undefined;
  /** Its error may be the same as the one before it, which is then left out. */
  readonly mayRepeat?: boolean | undefined;
  readonly ownRatchet?: OwnRatchet | undefined;
  readonly claim?: Claiming;
  /** The same demand as a list of values, for a CRD's `enum`. */
  readonly allowed?: { readonly field: FieldNode; readonly values: readonly Scalar[] } | undefined;
  /** What its author should know, and that is no error. */
  readonly notices?: readonly string[] | undefined;
  /** The same check, run only where `condition` holds. */
  under(condition: Expression): Check;
}

/** For a host, where wildcards count. */
export interface Overlap {
  /** The key of the wildcard that covers it, or that it is. */
  readonly wildcard: string;
  /** Finds the objects with that wildcard, or, for a wildcard, those with a host that it covers. */
  readonly rivals: Query;
}

/** For a value that is unique across objects. */
export interface Claiming {
  readonly lookup: Lookup;
  /** The objects of one namespace may share it. */
  readonly isShared?: boolean;
  /** The keys that the write takes, each with the error for losing it. */
  newKeys(frame: Frame): ReadonlyMap<string, FieldError>;
  /** For a key that `newKeys` gave. */
  overlapOf?(key: string): Overlap | undefined;
}

/** A check as a policy or a CRD runs it. */
export interface CelForm {
  fails(context: CelContext): Cel;
  readonly place: Place;
  readonly reason: Reason;
  readonly detail: string;
  /** The detail with its values, which a policy shows. */
  readonly message?: Message | undefined;
  /** Where this value is absent, the reason is "Required" instead. */
  readonly mustBePresent?: Expression | undefined;
}

/**
 * A check's own test of whether the old object had a violation too, for one that compares items with each other.
 * It is called with the partners of all but the last loop entered in the old frame.
 */
export interface OwnRatchet {
  js(frame: Frame, error: FieldError): boolean;
  cel?(context: CelContext): Cel;
  /** `js` looks at the whole of the old object, so no item needs a partner. */
  readonly needsNoPartners?: boolean;
  /** A check that fails where the conditions around this one hold. They must have held before as well. */
  readonly applying?: Check | undefined;
}

export function analyseCheck(expressions: readonly Expression[]): CheckFacts {
  const loops = loopsAround(expressions);
  const all = [...expressions, ...loops.map(({ over }) => over)];
  const { pairedLoops, readsOld, readsUser, reads, lookups, hasCelForm } = factsOfAll(all);
  const outermost = fieldsIn(all).filter((field) => factsOf(field).loops.length === 0);
  const fields = distinctBy(outermost, idOf);
  return {
    expressions,
    loops,
    pairedLoops,
    fields,
    needsOld: readsOld,
    needsUser: readsUser,
    needsRequest: reads.some(({ field }) => field.root.owner === "request"),
    lookups,
    params: paramsIn(all),
    hasCelForm,
  };
}

export function fieldsOf(checks: readonly Check[]): FieldNode[] {
  return distinctBy(
    checks.flatMap(({ fields }) => fields),
    idOf,
  );
}

/** Neighbouring checks of the same items. They share one walk, which also orders their errors by item. */
export interface CheckGroup extends Pick<Check, "loops" | "pairedLoops" | "needsOld"> {
  readonly checks: Check[];
}

export function groupsOf(checks: readonly Check[]): CheckGroup[] {
  const groups: CheckGroup[] = [];
  for (const check of checks) {
    const { loops, pairedLoops, needsOld } = check;
    const last = groups.at(-1);
    const joins =
      last &&
      last.loops.at(-1) === loops.at(-1) &&
      last.pairedLoops === pairedLoops &&
      last.needsOld === needsOld;
    if (joins) last.checks.push(check);
    else groups.push({ loops, pairedLoops, needsOld, checks: [check] });
  }
  return groups;
}
