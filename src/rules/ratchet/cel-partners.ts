// The CEL form of partners.ts.
import { and, choose, equal, not, or, TRUE } from "../../base/cel/logic.js";
import { binary, type Cel, call, loop as celLoop, index, list } from "../../base/cel/tree.js";
import type { CelContext, Iteration } from "../cel/context.js";
import { nameOf } from "../passes/place.js";
import { toCel } from "../passes/to-cel.js";
import { isOverMap, itemOf } from "../tree/inspect.js";
import { depthOf } from "../tree/loops.js";
import type { Loop } from "../tree/nodes.js";
import { valueBehind } from "./behind.js";
import { celSame } from "./cel-same-values.js";
import { pairingKeysOf, pairingValuesOf } from "./partners.js";

/** A loop over the old items, beside the current item of the new object. */
export interface CelPartners extends Iteration {
  readonly hasKey: Cel;
  readonly sameKey: Cel;
}

export function celPartners(loop: Loop, now: CelContext, old: CelContext): CelPartners {
  const [iteration, keys] = [old.over(loop, loop.name.replace("item", "old")), pairingKeysOf(loop)];
  return {
    ...iteration,
    hasKey: or(...keys.map((key) => toCel(key, now).isPresent)),
    sameKey: celSame(keys.map(valueBehind), now, iteration.inner, "loose"),
  };
}

/** Whether an old list holds the current item just as it is. The first test is the cheap one. */
export function celIsStored(loop: Loop, now: CelContext, { range }: Iteration): Cel {
  const [item, at] = [toCel(itemOf(loop), now).value, now.keyOf(loop)];
  return or(
    and(binary(at, "<", call("size", range)), equal(index(range, at), item)),
    binary(item, "in", range),
  );
}

/** Whether `test` holds for some partner of the current item. */
export function celSomePartner(
  loop: Loop,
  now: CelContext,
  old: CelContext,
  test: (old: CelContext) => Cel,
): Cel {
  const partners = celPartners(loop, now, old);
  const holds = test(partners.inner);
  const pairs = choose(
    partners.hasKey,
    partners.sameKey,
    celSame(pairingValuesOf(loop), now, partners.inner, "loose"),
  );
  const [item, isPlain] = [toCel(itemOf(loop), now).value, itemOf(loop).type.kind === "scalar"];
  if (!isOverMap(loop) && isPlain && !holds.locals.has(partners.item.name))
    return and(binary(item, "in", partners.range), holds);
  if (isOverMap(loop) || depthOf(loop) > 0 || isPlain) return partners.call("exists", and(pairs, holds));

  // Comparing items by value takes much text, so the rules of a list share one table of partners.
  const row = choose(celIsStored(loop, now, partners), list(item), partners.call("filter", pairs));
  const table = now.share(`partners of ${nameOf(loop.over)}`, now.over(loop).call("map", row));
  const found = index(table, now.keyOf(loop));
  return holds.text === TRUE.text
    ? not(equal(found, list()))
    : celLoop(found, "exists", [partners.item], holds);
}
