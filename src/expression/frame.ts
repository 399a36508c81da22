export const OBJECT_SLOT = 0;
export const USER_SLOT = 1;

/** What expressions are evaluated on: one object, the requester, and the current item of each loop. */
export class Frame {
  /** By slot. */
  readonly values: unknown[];
  /** The index or key of each loop's current item, by slot. */
  readonly keys: (number | string | undefined)[] = [];
  /** `undefined` on a create. */
  readonly old: Frame | undefined;
  #memos: WeakMap<object, unknown> | undefined;

  constructor(object: unknown, user?: unknown, old?: Frame) {
    this.values = [object, user];
    this.old = old;
  }

  /** What was worked out for this write and may be needed again. */
  get memos(): WeakMap<object, unknown> {
    this.#memos ??= new WeakMap();
    return this.#memos;
  }
}
