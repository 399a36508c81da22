import type { OtherObject } from "../expression/others.js";
import type { KnownObjects } from "../others/known-objects.js";
import type { Reading } from "../others/need.js";
import type { Store } from "../others/store.js";
import { messageOf } from "../text/printing.js";
import type { Cache } from "./cache.js";

export const MAX_CALLS = 32;

/** Thrown into a rule that needs an answer which the API server did not give. */
export class Unanswered extends Error {}

export type Fetch = (reading: Reading) => Promise<Store>;

const idOf = ({ from, namespace }: Reading, name: string | undefined): string =>
  JSON.stringify([from.id, namespace, name]);

/** The other objects as one review sees them: what the API server has told it, and otherwise the caches. */
export class Inquiry implements KnownObjects {
  readonly #caches: ReadonlyMap<string, Cache>;
  readonly #answers = new Map<string, Store | Unanswered>();
  /** Readings that were answered from a cache which cannot be believed, even to allow a write. */
  #unsafe = new Doubts();

  constructor(caches: ReadonlyMap<string, Cache>) {
    this.#caches = caches;
  }

  knows(): boolean {
    return true;
  }

  *find(reading: Reading): Generator<OtherObject> {
    const answer = this.#answerTo(reading);
    if (answer !== undefined) return yield* answer.find(reading);
    const { store, isCurrent } = this.#caches.get(reading.from.id) as Cache;
    let isEmpty = true;
    if (!isCurrent) this.#unsafe.add(reading);
    for (const entry of store.find(reading)) {
      isEmpty = false;
      const ofEntry = { ...reading, namespace: entry.namespace || undefined, name: entry.name };
      yield* this.#answerTo(ofEntry)?.find(ofEntry) ?? [entry];
    }
    // An object's Namespace exists, so the cache is behind.
    if (isEmpty && reading.need.lookup.isOwnNamespace) this.#unsafe.add(reading);
  }

  isConfirmed(reading: Reading): boolean {
    return this.#stored(reading) !== undefined;
  }

  /** Gives the readings that must be confirmed whatever the verdict, and starts afresh. */
  takeUnsafe(): Doubts {
    const unsafe = this.#unsafe;
    this.#unsafe = new Doubts();
    return unsafe;
  }

  async confirm({ readings }: Doubts, fetch: Fetch): Promise<void> {
    const asked = [...readings].map(async ([id, reading], at) => {
      try {
        if (this.#answers.size + at >= MAX_CALLS)
          throw new Error(`it takes more than ${MAX_CALLS} calls to the API server`);
        return [id, await fetch(reading)] as const;
      } catch (cause) {
        return [id, new Unanswered(messageOf(cause), { cause })] as const;
      }
    });
    for (const [id, answer] of await Promise.all(asked)) this.#answers.set(id, answer);
  }

  /** The answer about one object, or else about all of its namespace, or else about all. */
  #stored(reading: Reading): Store | Unanswered | undefined {
    if (this.#answers.size === 0) return undefined;
    const [own, ...wider] = [
      idOf(reading, reading.name),
      idOf(reading, undefined),
      idOf({ ...reading, namespace: undefined }, undefined),
    ].map((id) => this.#answers.get(id));
    return own ?? wider.find((one) => one !== undefined && !(one instanceof Unanswered));
  }

  #answerTo(reading: Reading): Store | undefined {
    const answer = this.#stored(reading);
    if (answer instanceof Unanswered) throw answer;
    return answer;
  }
}

/** Readings to confirm, one for each call that it would take. It holds one more than can be made, and no others. */
export class Doubts {
  readonly readings: Map<string, Reading> = new Map();

  add(reading: Reading): void {
    if (this.readings.size <= MAX_CALLS) this.readings.set(idOf(reading, reading.name), reading);
  }
}
