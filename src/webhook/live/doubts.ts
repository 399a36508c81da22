import type { Reading } from "../../engine/lookups/need.js";

/** The reads from the API server that one review may make. */
export const MAX_CALLS = 32;

/** Thrown into a rule that needs an answer which the API server did not give. */
export class Unanswered extends Error {}

/** Equal for readings that one call answers. */
export function callOf({ from, namespace, name }: Reading): string {
  return JSON.stringify([from.id, namespace, name]);
}

/** Readings to confirm, one for each call. It holds one more than can be made, and no others. */
export class Doubts {
  readonly #byCall = new Map<string, Reading>();

  get isFull(): boolean {
    return this.#byCall.size > MAX_CALLS;
  }

  get readings(): Reading[] {
    return [...this.#byCall.values()];
  }

  add(reading: Reading): void {
    if (!this.isFull) this.#byCall.set(callOf(reading), reading);
  }
}
