// Nearly every write passes nearly every rule. So the simple rules are first tested together, with one walk for each list.

import type { Check } from "../rules/checks/rule.js";
import { coded, type Evaluate } from "../rules/expression/code.js";
import type { Loop } from "../rules/expression/expression.js";
import type { Frame } from "../rules/expression/frame.js";
import { someItem } from "../rules/expression/loop.js";
import type { EnforcedRule } from "./registry/enforced.js";

const isSimple = ({ passes, needsOld, lookups }: Check): boolean =>
  passes !== undefined && !needsOld && lookups.length === 0;

/** Whether any of the checks fails, at the current items of their first `depth` loops. */
function failureTest(checks: readonly Check[], depth: number): Evaluate {
  const loops = new Set(checks.flatMap((check) => check.loops[depth] ?? []));
  const walkOf = (loop: Loop): Evaluate => {
    const inner = failureTest(
      checks.filter((check) => check.loops[depth] === loop),
      depth + 1,
    );
    return (frame) => someItem(loop, frame, inner);
  };
  return coded(({ of, refer }) =>
    [
      ...checks.flatMap(({ passes, loops: own }) =>
        passes && own.length === depth ? `${of(passes)} !== true` : [],
      ),
      ...[...loops].map((loop) => `${refer(walkOf(loop))}(frame)`),
      "false",
    ].join(" || "),
  );
}

type Screen = (frame: Frame) => readonly EnforcedRule[];

function screenOf(rules: readonly EnforcedRule[]): Screen {
  const running = rules.filter(({ mode }) => mode !== "off");
  const others = running.filter(({ rule }) => !rule.checks.every(isSimple));
  const fails = failureTest(
    running.flatMap((one) => (others.includes(one) ? [] : one.rule.checks)),
    0,
  );
  return (frame) => {
    try {
      return fails(frame) ? running : others;
    } catch {
      // The rule will throw again when it runs by itself, and then it is known which one it is.
      return running;
    }
  };
}

const SCREENS = new WeakMap<readonly EnforcedRule[], Screen>();

/** Those of the rules in force that may find something. */
export function suspectRules(rules: readonly EnforcedRule[], frame: Frame): readonly EnforcedRule[] {
  if (!SCREENS.has(rules)) SCREENS.set(rules, screenOf(rules));
  return (SCREENS.get(rules) as Screen)(frame);
}
