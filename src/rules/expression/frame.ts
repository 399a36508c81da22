import { type Budget, NO_LIMIT } from "./budget.js";
import { NO_OTHERS, type Others } from "./others.js";

export const OBJECT_SLOT = 0;
export const USER_SLOT = 1;

export interface Surroundings {
  readonly user?: unknown;
  readonly others?: Others | undefined;
  readonly old?: Frame | undefined;
  readonly budget?: Budget | undefined;
  /** The update brings the object into a validator's scope. */
  readonly entersScope?: boolean;
}

/** What expressions are evaluated on: one object, the requester, the other objects, and the current item of each loop. */
export class Frame {
  /** By slot. */
  readonly values: unknown[];
  /** The index or key of each loop's current item, by slot. */
  readonly keys: (number | string | undefined)[] = [];
  /** `undefined` on a create. */
  readonly old: Frame | undefined;
  /** Whether a violation that the old object has too is forgiven. */
  readonly forgives: boolean;
  readonly others: Others;
  readonly budget: Budget;
  #memos: Map<object, unknown> | undefined;

  constructor(
    object: unknown,
    { user, others = NO_OTHERS, budget = NO_LIMIT, old, entersScope }: Surroundings = {},
  ) {
    this.values = [object, user];
    this.others = others;
    this.budget = budget;
    this.old = old;
    this.forgives = old !== undefined && !entersScope;
  }

  /** What was worked out for this write and may be needed again. */
  get memos(): Map<object, unknown> {
    this.#memos ??= new Map();
    return this.#memos;
  }
}
