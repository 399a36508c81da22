import type { Expression, Loop } from "../expression/expression.js";
import type { Frame } from "../expression/frame.js";
import { someItem } from "../expression/loop.js";
import { remember } from "../expression/remember.js";
import { isSelector } from "../expression/selector.js";
import { MISTYPED } from "../schema/classify.js";

type Test = (frame: Frame) => boolean;

/** `unwalked` are the loops whose items are not looked at. Without `walks`, none are. */
function testsOf(expression: Expression, walks: boolean, unwalked: readonly Loop[]): Test[] {
  const { operands, binds, loops } = expression;
  const isInUnwalked = loops.some((loop) => unwalked.includes(loop));
  if (isSelector(expression))
    return isInUnwalked ? [] : [(frame) => expression.read(frame.values[expression.base]) === MISTYPED];
  if (expression.skipsMistyped && binds === undefined) return [];
  if (expression.isOld) {
    const tests = operands.flatMap((operand) => testsOf(operand, false, unwalked));
    return tests.map((test) => (frame) => frame.old !== undefined && test(frame.old));
  }

  const outside = operands.flatMap((operand) =>
    testsOf(operand, walks, binds ? [...unwalked, binds] : unwalked),
  );
  if (binds === undefined || !walks || expression.skipsMistyped || binds.collection.readsOld) return outside;
  if (binds.collection.loops.some((loop) => unwalked.includes(loop))) return outside;
  const inside = [binds.item, ...operands.slice(1)].flatMap((operand) => testsOf(operand, true, unwalked));
  const walk: Test = (frame) => someItem(binds, frame, () => inside.some((test) => test(frame)));
  return [...outside, remember(expression, walk)];
}

/**
 * Tells whether a check reads a value of the wrong type, which is reported under its own id instead.
 * An item of an old list does not count: a stored mistake must not switch a rule off.
 */
export function mistypedTest(expressions: readonly Expression[], loops: readonly Loop[]): Test {
  let tests: Test[] | undefined;
  return (frame) => {
    tests ??= [
      ...expressions.flatMap((expression) => testsOf(expression, true, [])),
      ...loops.flatMap(({ collection, item }) =>
        [collection, item].flatMap((one) => testsOf(one, false, [])),
      ),
    ];
    return tests.some((test) => test(frame));
  };
}
