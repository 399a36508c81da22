import type { Facts } from "../passes/analyse.js";
import type { Frame } from "./frame.js";
import type { Query } from "./lookups.js";

const NO_INPUTS: readonly unknown[] = [];

interface Memo<T> {
  readonly inputs: readonly unknown[];
  readonly value: T;
  readonly decisive: readonly Query[];
}

/**
 * Within one write, runs `compute` again only when one of the loops that it depends on has moved to another item.
 * Without this, reading one list beside each item of another would take quadratic time.
 */
export function remember<T>(
  { loops = [], readsOld = false, lookups = [] }: Partial<Facts>,
  compute: (frame: Frame) => T,
): (frame: Frame) => T {
  function inputsOf({ values, keys, old }: Frame): readonly unknown[] {
    if (loops.length === 0) return NO_INPUTS;
    const inputs: unknown[] = [];
    for (const { slot } of loops) inputs.push(values[slot], keys[slot], readsOld && old?.values[slot]);
    return inputs;
  }

  return function remembered(frame) {
    const inputs = inputsOf(frame);
    const memo = frame.memos.get(remembered) as Memo<T> | undefined;
    if (memo?.inputs.every((input, at) => input === inputs[at])) {
      if (lookups.length > 0) for (const query of memo.decisive) frame.lookups.markDecisive(query);
      return memo.value;
    }
    const value = compute(frame);
    frame.memos.set(remembered, { inputs, value, decisive: frame.lookups.decisive });
    return value;
  };
}
