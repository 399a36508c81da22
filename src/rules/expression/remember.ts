import type { Expression } from "./expression.js";
import type { Frame } from "./frame.js";
import type { Question } from "./others.js";

const NO_INPUTS: readonly unknown[] = [];

interface Memo<T> {
  readonly inputs: readonly unknown[];
  readonly value: T;
  readonly grounds: readonly Question[];
}

/**
 * Runs `compute` again only when a loop that `expression` depends on has moved to another item.
 * Without this, reading one list beside each item of another would take quadratic time.
 */
export function remember<T>(
  {
    loops,
    readsOld,
    readsOthers,
  }: Pick<Expression, "loops" | "readsOld"> & { readonly readsOthers?: boolean },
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
      if (readsOthers) for (const question of memo.grounds) frame.others.relyOn(question);
      return memo.value;
    }
    const value = compute(frame);
    frame.memos.set(remembered, { inputs, value, grounds: frame.others.grounds });
    return value;
  };
}
