// Whether an update leaves alone what a rule reads, so that the rule cannot deny it.

import { isLargeJson, isObject, isSameJson, own } from "../base/json/values.js";
import type { Check } from "../rules/checks/rule.js";
import { Budget } from "../rules/expression/budget.js";
import type { Selector } from "../rules/expression/expression.js";
import { Frame, OBJECT_SLOT } from "../rules/expression/frame.js";
import { outermostFields, unchangedTest } from "../rules/ratchet/ratchet.js";

const FIELDS = new WeakMap<readonly Check[], readonly Selector[]>();

function fieldsOf(checks: readonly Check[]): readonly Selector[] {
  if (!FIELDS.has(checks)) FIELDS.set(checks, outermostFields(checks));
  return FIELDS.get(checks) as readonly Selector[];
}

/** As it is stored. Where a wrong type blocks the way to the field, it is the value of that wrong type. */
function storedValue({ steps }: Selector, frame: Frame): unknown {
  return steps.reduce(
    (value, { name }) => (isObject(value) ? own(value, name) : value),
    frame.values[OBJECT_SLOT],
  );
}

/** What one validator's rules share of such comparisons in one write. */
export class Comparison {
  readonly #frame: Frame;
  readonly #isSame = new Map<string, boolean>();
  /** The exact test is slow, and is needed just when the review's own time has run out. */
  #grace: Frame | undefined;

  constructor(frame: Frame) {
    this.#frame = frame;
  }

  readsMuch(checks: readonly Check[]): boolean {
    const frames = [this.#frame, this.#frame.old];
    return fieldsOf(checks).some((field) =>
      frames.some((frame) => frame && isLargeJson(storedValue(field, frame))),
    );
  }

  /** The fields are stored just as they were. This test is quick. */
  isUntouched(checks: readonly Check[]): boolean {
    return this.#mayForgive(checks) && fieldsOf(checks).every((field) => this.#isSameField(field));
  }

  /** Also where only empty values, or fields that no check reads, have changed. */
  isLeftAlone(checks: readonly Check[]): boolean {
    if (!this.#mayForgive(checks)) return false;
    const { values, old, others, budget } = this.#frame;
    const shared = { others, budget: new Budget(budget.ms / 4) };
    this.#grace ??= new Frame(values[OBJECT_SLOT], {
      ...shared,
      old: new Frame(old?.values[OBJECT_SLOT], shared),
    });
    try {
      return (
        this.isUntouched(checks) || checks.every((check) => unchangedTest(check, 0)(this.#grace as Frame))
      );
    } catch {
      // It ran out of time too, or needs the other objects that could not be read.
      return false;
    }
  }

  #mayForgive(checks: readonly Check[]): boolean {
    return this.#frame.forgives && checks.every(({ ifUnchanged }) => ifUnchanged !== "reported");
  }

  #isSameField(field: Selector): boolean {
    const frame = this.#frame;
    if (!this.#isSame.has(field.source))
      this.#isSame.set(
        field.source,
        isSameJson(storedValue(field, frame), storedValue(field, frame.old as Frame)),
      );
    return this.#isSame.get(field.source) === true;
  }
}
