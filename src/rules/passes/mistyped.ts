import type { Frame } from "../js/frame.js";
import { remember } from "../js/remember.js";
import { walkerOf } from "../js/walk.js";
import { MISTYPED } from "../schema/classify.js";
import { itemOf } from "../tree/inspect.js";
import { childrenOf, type Expression, type Loop, type LoopNode } from "../tree/nodes.js";
import { factsOf } from "./analyse.js";
import { readerOf } from "./to-js.js";

type Test = (frame: Frame) => boolean;

/** Which loops a search for wrong types goes into. */
interface Reach {
  readonly entersLoops: boolean;
  /** The loops that have no current item at this point, so that their fields cannot be read. */
  readonly unentered: readonly Loop[];
}

function isOutOfReach(node: Expression, { unentered }: Reach): boolean {
  return factsOf(node).loops.some((loop) => unentered.includes(loop));
}

function testsOfLoop(node: LoopNode, reach: Reach): Test[] {
  const { loop, body, operator } = node;
  const without = { ...reach, unentered: [...reach.unentered, loop] };
  const outside = childrenOf(node).flatMap((child) => testsOf(child, without));
  const isSkipped =
    operator.toleratesWrongTypes || factsOf(loop.over).readsOld || isOutOfReach(loop.over, reach);
  if (!reach.entersLoops || isSkipped) return outside;
  const inside = [itemOf(loop), body].flatMap((part) => testsOf(part, reach));
  const walk: Test = (frame) => walkerOf(loop).some(frame, () => inside.some((test) => test(frame)));
  return [...outside, remember(factsOf(node), walk)];
}

function testsOf(node: Expression, reach: Reach): Test[] {
  if (node.kind === "field") {
    const read = readerOf(node);
    return isOutOfReach(node, reach) ? [] : [(frame) => read(frame.values[node.root.slot]) === MISTYPED];
  }
  if (node.kind === "old") {
    const tests = testsOf(node.operand, { ...reach, entersLoops: false });
    return tests.map((test) => (frame) => frame.old !== undefined && test(frame.old));
  }
  if (node.kind === "loop") return testsOfLoop(node, reach);
  if (node.kind === "call" && node.operator.toleratesWrongTypes) return [];
  return childrenOf(node).flatMap((child) => testsOf(child, reach));
}

/**
 * Tells whether a check reads a value of the wrong type. The check then says nothing, since `field-type` reports the value.
 * A wrong type in an item of an old list does not count, or else one stored item would switch the rule off for all the others.
 */
export function mistypedTest(expressions: readonly Expression[], loops: readonly Loop[] = []): Test {
  let tests: Test[] | undefined;
  return (frame) => {
    tests ??= [
      ...expressions.flatMap((one) => testsOf(one, { entersLoops: true, unentered: [] })),
      ...loops
        .flatMap((loop) => [loop.over, itemOf(loop)])
        .flatMap((one) => testsOf(one, { entersLoops: false, unentered: [] })),
    ];
    return tests.some((test) => test(frame));
  };
}
