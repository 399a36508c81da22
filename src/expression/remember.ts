import type { Expression } from "./expression.js";
import type { Frame } from "./frame.js";

interface Memo<T> {
  readonly inputs: readonly unknown[];
  readonly value: T;
}

/**
 * Runs `compute` again only when a loop that `expression` depends on has moved to another item.
 * Without this, reading one list beside each item of another would take quadratic time.
 */
export function remember<T>(
  { loops, readsOld }: Pick<Expression, "loops" | "readsOld">,
  compute: (frame: Frame) => T,
): (frame: Frame) => T {
  const identity = {};
  return (frame) => {
    const inputs: unknown[] = [];
    for (const { slot } of loops)
      inputs.push(frame.values[slot], frame.keys[slot], readsOld && frame.old?.values[slot]);
    const memo = frame.memos.get(identity) as Memo<T> | undefined;
    if (memo?.inputs.every((input, at) => input === inputs[at])) return memo.value;
    const value = compute(frame);
    frame.memos.set(identity, { inputs, value });
    return value;
  };
}
