import type { FieldError } from "../k8s/field/error.js";
import type { Check, Pass } from "../rules/checks/rule.js";
import { coded, type Evaluate } from "../rules/expression/code.js";
import { type Frame, USER_SLOT } from "../rules/expression/frame.js";
import { someItem, visitItems } from "../rules/expression/loop.js";
import { Partners } from "../rules/ratchet/pairing.js";
import { type StoredTest, storedTest, unchangedTest } from "../rules/ratchet/ratchet.js";

export type OnViolation = (error: FieldError, isForgiven: boolean) => void;

/** Runs the checks of one pass on a write. With `isAdvice`, nothing is forgiven, since nothing is denied. */
export type Search = (frame: Frame, isAdvice: boolean, onViolation: OnViolation) => void;

/** One function for all the checks of an item, since nearly every item passes them all. */
function quickTest(checks: readonly Check[]): Evaluate {
  return coded(({ of }) =>
    checks.map(({ passes }) => (passes ? `${of(passes)} === true` : "false")).join(" && "),
  );
}

function checksFor(checks: readonly Check[], frame: Frame): readonly Check[] {
  const hasUser = frame.values[USER_SLOT] !== undefined;
  const canRun = ({ needsUser, lookups }: Check): boolean =>
    (hasUser || !needsUser) &&
    (lookups.length === 0 || lookups.every((lookup) => frame.others.knows(lookup)));
  return checks.every(canRun) ? checks : checks.filter(canRun);
}

/** Afterwards, the frame's grounds are those of the errors alone. */
function errorsOf(check: Check, frame: Frame): Iterable<FieldError> | undefined {
  frame.others.forgetGrounds();
  return check.find(frame);
}

/** Judges the object item by item. On an update, what it finds is then looked for in the old object. */
function objectSearch({ loops, checks }: Pass): Search {
  const allPass = quickTest(checks);
  return (frame, isAdvice, onViolation) => {
    let storedTests: Map<Check, StoredTest> | undefined;

    function report(check: Check, error: FieldError): void {
      const { ifUnchanged } = check;
      const asks = frame.forgives && (ifUnchanged === "ignored" || (ifUnchanged === "forgiven" && !isAdvice));
      storedTests ??= new Map();
      if (asks && !storedTests.has(check)) storedTests.set(check, storedTest(check, frame));
      const wasStored = storedTests.get(check)?.(error) ?? false;
      if (!wasStored || ifUnchanged === "forgiven") onViolation(error, wasStored);
    }

    const running = checksFor(checks, frame);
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
 * Judges each item against the old item of its key. A new item has none, and is passed over as a new object is.
 * Where old items share a key, passing against any of them will do; otherwise the errors are those against the first.
 */
function changeSearch({ loops, pairedLoops, checks }: Pass): Search {
  const allPass = quickTest(checks);
  const partners = loops.slice(0, pairedLoops).map((loop) => new Partners(loop));
  return (frame, _, onViolation) => {
    if (frame.old === undefined) return;
    const running = checksFor(checks, frame);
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
      const [loop, paired] = [loops[depth], partners[depth]];
      if (loop === undefined) return !allPass(frame) && atItem(sink);
      if (paired === undefined) return someItem(loop, frame, () => from(depth + 1, sink));
      const passes = (): boolean => !from(depth + 1, stop);
      return someItem(
        loop,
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

export function searchOf(pass: Pass): Search {
  return pass.needsOld ? changeSearch(pass) : objectSearch(pass);
}
