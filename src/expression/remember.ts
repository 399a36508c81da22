import type { Expression } from "./expression.js";
import type { Frame } from "./frame.js";
import type { Question } from "./others.js";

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
  function inputsOf({ values, keys, old }: Frame): unknown[] {
    const inputs: unknown[] = [];
    for (const { slot } of loops) inputs.push(values[slot], keys[slot], readsOld && old?.values[slot]);
    return inputs;
  }
  const isCurrent = ({ inputs }: Memo<T>, frame: Frame): boolean =>
    loops.length === 0 || inputsOf(frame).every((input, at) => input === inputs[at]);

  return function remembered(frame) {
    const memo = frame.memos.get(remembered) as Memo<T> | undefined;
    if (memo && isCurrent(memo, frame)) {
      if (readsOthers) for (const question of memo.grounds) frame.others.relyOn(question);
      return memo.value;
    }
    const inputs = inputsOf(frame);
    const value = compute(frame);
    frame.memos.set(remembered, { inputs, value, grounds: frame.others.grounds });
    return value;
  };
}
