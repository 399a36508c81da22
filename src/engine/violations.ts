// Runs one rule on a write, item by item. generate/policy/rule-expression.ts is the CEL form.

import { memoized } from "../base/memoized.js";
import type { FieldError } from "../k8s/field/error.js";
import { type Check, type CheckGroup, groupsOf } from "../rules/checks/check.js";
import type { Rule } from "../rules/checks/rule.js";
import type { Frame } from "../rules/js/frame.js";
import { visitItems, walkerOf } from "../rules/js/walk.js";
import { type Compiled, compile } from "../rules/passes/to-js.js";
import { Partners } from "../rules/ratchet/partners.js";
import { type StoredTest, storedTest, unchangedTest } from "../rules/ratchet/ratchet.js";
import { REQUEST_SLOT, USER_SLOT } from "../rules/tree/fields.js";

export type OnViolation = (error: FieldError, isForgiven: boolean) => void;

/** With `isAdvice`, a violation that the old object has too is reported like a new one. */
type Search = (frame: Frame, onViolation: OnViolation, isAdvice: boolean) => void;

/** One function for all the checks of an item, since nearly every item passes them all. */
function allPassTest(checks: readonly Check[]): Compiled {
  return compile((coder) =>
    checks.map(({ passes }) => (passes ? `${coder.of(passes)} === true` : "false")).join(" && "),
  );
}

function runnable(checks: readonly Check[], frame: Frame): readonly Check[] {
  const hasUser = frame.values[USER_SLOT] !== undefined;
  const hasRequest = frame.values[REQUEST_SLOT] !== undefined;
  const canRun = ({ needsUser, needsRequest, needsCreate, lookups }: Check): boolean =>
    (hasUser || !needsUser) &&
    (hasRequest || !needsRequest) &&
    (frame.old === undefined || !needsCreate) &&
    lookups.every((lookup) => frame.lookups.canAnswer(lookup));
  return checks.every(canRun) ? checks : checks.filter(canRun);
}

/** Afterwards, the frame's decisive queries are those of these errors alone. */
function errorsOf(check: Check, frame: Frame): Iterable<FieldError> | undefined {
  frame.lookups.forgetDecisive();
  return check.find(frame);
}

/** For checks of one object. On an update, what they find is then looked for in the old object. */
function stateSearch({ loops, checks }: CheckGroup): Search {
  const allPass = allPassTest(checks);
  return (frame, onViolation, isAdvice) => {
    let storedTests: Map<Check, StoredTest> | undefined;

    function report(check: Check, error: FieldError): void {
      const { ifUnchanged } = check;
      const isRatcheted =
        frame.forgives && (ifUnchanged === "ignored" || (ifUnchanged === "forgiven" && !isAdvice));
      storedTests ??= new Map();
      if (isRatcheted && !storedTests.has(check)) storedTests.set(check, storedTest(check, frame));
      const wasStored = storedTests.get(check)?.(error) ?? false;
      if (!wasStored || ifUnchanged === "forgiven") onViolation(error, wasStored);
    }

    const running = runnable(checks, frame);
    visitItems(loops, frame, () => {
      if (allPass(frame)) return;
      for (const check of running) {
        const errors = errorsOf(check, frame);
        if (errors !== undefined) for (const error of errors) report(check, error);
      }
    });
  };
}

/** Takes an error, and gives true to end the search. */
type Sink = (error: FieldError) => boolean;

const stop: Sink = () => true;

function drain(errors: Iterable<FieldError>, sink: Sink): boolean {
  for (const error of errors) if (sink(error)) return true;
  return false;
}

/**
 * For checks of a change. Each item is judged against its partner. A new item has none, and is passed over as a new object is.
 * Where old items share a key, passing against any of them will do; otherwise the errors are those against the first.
 */
function changeSearch({ loops, pairedLoops, checks }: CheckGroup): Search {
  const [allPass, walkers] = [allPassTest(checks), loops.map(walkerOf)];
  const partners = loops.slice(0, pairedLoops).map((loop) => new Partners(loop));
  return (frame, onViolation) => {
    if (frame.old === undefined) return;
    const running = runnable(checks, frame);
    let unchangedTests: Map<Check, (frame: Frame) => boolean> | undefined;

    function isUnchanged(check: Check): boolean {
      if (check.needsChange || check.ifUnchanged === "reported") return false;
      unchangedTests ??= new Map();
      if (!unchangedTests.has(check)) unchangedTests.set(check, unchangedTest(check, pairedLoops));
      return unchangedTests.get(check)?.(frame) === true;
    }

    function atItem(sink: Sink): boolean {
      for (const check of running) {
        const errors = errorsOf(check, frame);
        if (errors !== undefined && !isUnchanged(check) && drain(errors, sink)) return true;
      }
      return false;
    }

    function from(depth: number, sink: Sink): boolean {
      const [walker, paired] = [walkers[depth], partners[depth]];
      if (walker === undefined) return !allPass(frame) && atItem(sink);
      if (paired === undefined) return walker.some(frame, () => from(depth + 1, sink));
      const passes = (): boolean => !from(depth + 1, stop);
      return walker.some(
        frame,
        () =>
          paired.hasKey(frame) &&
          !paired.some(frame, passes) &&
          paired.enterFirst(frame) &&
          from(depth + 1, sink),
      );
    }

    from(0, (error) => {
      onViolation(error, false);
      return false;
    });
  };
}

const searchesOf = memoized((rule: Rule): Search[] =>
  groupsOf(rule.checks).map((group) => (group.needsOld ? changeSearch(group) : stateSearch(group))),
);

function withoutRepeats(onViolation: OnViolation): OnViolation {
  const last = new Map<boolean, string>();
  return (error, isForgiven) => {
    const id = JSON.stringify([error.path.id, error.reason, error.detail]);
    if (id !== last.get(isForgiven)) onViolation(error, isForgiven);
    last.set(isForgiven, id);
  };
}

export function findViolations(rule: Rule, frame: Frame, onViolation: OnViolation, isAdvice: boolean): void {
  const report = rule.checks.some(({ mayRepeat }) => mayRepeat) ? withoutRepeats(onViolation) : onViolation;
  for (const search of searchesOf(rule)) search(frame, report, isAdvice);
}
