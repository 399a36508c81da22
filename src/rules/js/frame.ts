import { Budget } from "./budget.js";
import { type Lookups, NO_LOOKUPS } from "./lookups.js";

const UNLIMITED = Budget.unlimited();

export interface FrameOptions {
  readonly user?: unknown;
  /** `undefined` for an object at rest. */
  readonly request?: unknown;
  readonly params?: unknown;
  readonly lookups?: Lookups | undefined;
  readonly old?: Frame | undefined;
  readonly budget?: Budget | undefined;
  /** The old object was not held to the same rules, as when the update brings it into a validator's scope. */
  readonly entersScope?: boolean;
}

/** What generated code reads: one object, the requester, the request, the parameters, the other objects, and the current item of each loop. */
export class Frame {
  /** By slot. */
  readonly values: unknown[];
  /** The index or key of each loop's current item, by slot. */
  readonly keys: (number | string | undefined)[] = [];
  /** The frame of the old object. It is `undefined` on a create. */
  readonly old: Frame | undefined;
  /** Whether a violation that the old object has too is forgiven. */
  readonly forgives: boolean;
  readonly lookups: Lookups;
  readonly budget: Budget;
  #memos: Map<object, unknown> | undefined;

  constructor(
    object: unknown,
    { user, request, params, lookups = NO_LOOKUPS, budget = UNLIMITED, old, entersScope }: FrameOptions = {},
  ) {
    this.values = [object, user, request, params];
    this.lookups = lookups;
    this.budget = budget;
    this.old = old;
    this.forgives = old !== undefined && !entersScope;
  }

  /** A frame of the same write with other parameters, or one that forgives nothing. */
  with(params: unknown, forgives = true): Frame {
    const [object, user, request, own] = this.values;
    if (params === own && (forgives || !this.forgives)) return this;
    const { lookups, budget } = this;
    const entersScope = !(forgives && this.forgives);
    return new Frame(object, {
      user,
      request,
      params,
      lookups,
      budget,
      old: this.old?.with(params),
      entersScope,
    });
  }

  /** What was worked out for this write and may be needed again. */
  get memos(): Map<object, unknown> {
    this.#memos ??= new Map();
    return this.#memos;
  }
}
