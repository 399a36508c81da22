// The CEL form of ratchet.ts, for policies and CRDs.
import { and, FALSE, TRUE } from "../../base/cel/logic.js";
import type { Cel } from "../../base/cel/tree.js";
import type { CelContext } from "../cel/context.js";
import { sameTerms } from "../cel/terms.js";
import { type Check, fieldsOf } from "../checks/check.js";
import { nameOf } from "../passes/place.js";
import { toCel } from "../passes/to-cel.js";
import { itemOf } from "../tree/inspect.js";
import type { Loop } from "../tree/nodes.js";
import { acrossItems, behindId, declared, isLossy, loopsOf } from "./behind.js";
import { celPartners, celSomePartner } from "./cel-partners.js";
import { celSame } from "./cel-same-values.js";
import { pairingKeysOf } from "./partners.js";

/** Pairs all but the last loop by key, and leaves the last to `innermost`. */
function inOuterPartners(
  loops: readonly Loop[],
  now: CelContext,
  same: (depth: number, old: CelContext) => Cel,
  innermost: (old: CelContext) => Cel,
): Cel {
  function from(depth: number, old: CelContext): Cel {
    if (depth >= loops.length - 1) return and(same(depth, old), innermost(old));
    const { sameKey, inner, call } = celPartners(loops[depth] as Loop, now, old);
    return and(same(depth, old), call("exists", and(sameKey, from(depth + 1, inner))));
  }
  return from(0, now.old);
}

/** The CEL form of `storedTest`. */
export function celWasStored(check: Check, now: CelContext): Cel {
  const { loops, behind, ownRatchet } = check;
  if (ownRatchet?.cel) {
    const { cel, applying } = ownRatchet;
    const own = inOuterPartners(
      loops,
      now,
      () => TRUE,
      (old) => cel(now.withOld(old)),
    );
    return and(applying ? celWasStored(applying, now) : TRUE, own);
  }

  const last = loops.at(-1);
  // Items that pair by value have the same declared fields already.
  const isByValue = last !== undefined && pairingKeysOf(last).length === 0;
  const implied = new Set((isByValue ? declared(itemOf(last)) : []).map((one) => behindId(one, "loose")));
  function same(depth: number, old: CelContext): Cel {
    const here = behind.filter(
      (one) => loopsOf(one).length === depth && !implied.has(behindId(one, "loose")),
    );
    return celSame(here, now, old, "loose");
  }
  const mayDiffer = behind.some((one) => isLossy(one) || (check.isFunction && "loop" in one));
  const failed = (old: CelContext): Cel => (mayDiffer && check.cel ? check.cel.fails(old) : TRUE);
  return inOuterPartners(loops, now, same, (old) =>
    last
      ? celSomePartner(last, now, old, (item) => and(same(loops.length, item), failed(item)))
      : failed(old),
  );
}

/** The CEL form of `unchangedTest`, at the items that the check pairs. */
export function celUnchanged({ behind, loops, pairedLoops, needsChange }: Check, context: CelContext): Cel {
  if (needsChange) return FALSE;
  return celSame(acrossItems(behind, loops.slice(pairedLoops)), context, context.old, "exact");
}

/** The CEL form of `isUntouched`. */
export function celUntouched(checks: readonly Check[], context: CelContext): Cel {
  const tests = fieldsOf(checks).map((field) => {
    const same = sameTerms(toCel(field, context), toCel(field, context.old));
    return field.type.kind === "scalar" ? same : context.share(`untouched ${nameOf(field)}`, same);
  });
  return and(...tests);
}
