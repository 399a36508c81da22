// Nearly every write passes nearly every rule. So the simple rules are first tested together, in one generated function
// with shared reads and one walk for each list. Only the rules that fail there then run by themselves.
import { memoized } from "../base/memoized.js";
import type { Check } from "../rules/checks/check.js";
import type { Frame } from "../rules/js/frame.js";
import { walkerOf } from "../rules/js/walk.js";
import { type Compiled, compile } from "../rules/passes/to-js.js";
import type { Expression, Loop } from "../rules/tree/nodes.js";
import type { EnforcedRule } from "./registry/enforced.js";

interface Screen {
  /** The rules that are not off. */
  readonly rules: readonly EnforcedRule[];
  /** Those of them that may find something in a write, with the parameters in the frame. */
  suspectsIn(frame: Frame): readonly EnforcedRule[];
}

interface Test {
  readonly loops: readonly Loop[];
  readonly passes: Expression;
  onFailure(): void;
}

const isSimple = ({ passes, needsOld, lookups }: Check): boolean =>
  passes !== undefined && !needsOld && lookups.length === 0;

/** One function that runs all the tests, at the current items of their first `depth` loops. */
function fused(tests: readonly Test[], depth: number): Compiled {
  const here = tests.filter(({ loops }) => loops.length === depth);
  const walks = [...new Set(tests.flatMap(({ loops }) => loops[depth] ?? []))].map((loop): Compiled => {
    const inLoop = tests.filter(({ loops }) => loops[depth] === loop);
    const [walker, atItem] = [walkerOf(loop), fused(inLoop, depth + 1)];
    return (frame) => walker.some(frame, atItem);
  });
  return compile((coder) =>
    [
      ...here.map(({ passes, onFailure }) => `${coder.of(passes)} === true || ${coder.call(onFailure)}`),
      ...walks.map((walk) => coder.call(walk)),
      "undefined",
    ].join(", "),
  );
}

export const screenOf: (rules: readonly EnforcedRule[]) => Screen = memoized((all) => {
  const rules = all.filter(({ ceiling }) => ceiling !== "off");
  const unscreened = rules.filter(({ rule }) => !rule.checks.every(isSimple));
  let suspects: Set<EnforcedRule> | undefined;
  const testsOf = (one: EnforcedRule): Test[] =>
    one.rule.checks.map(({ loops, passes }) => ({
      loops,
      passes: passes as Expression,
      onFailure() {
        suspects ??= new Set(unscreened);
        suspects.add(one);
      },
    }));
  const runTests = fused(rules.filter((one) => !unscreened.includes(one)).flatMap(testsOf), 0);
  return {
    rules,
    suspectsIn(frame) {
      suspects = undefined;
      runTests(frame);
      return suspects === undefined ? unscreened : rules.filter((one) => suspects?.has(one));
    },
  };
});
