import { messageOf } from "../../base/text/printing.js";
import type { Reading } from "../../engine/lookups/need.js";
import type { Store } from "../../engine/lookups/store.js";
import type { OtherObject } from "../../rules/expression/others.js";
import type { Cache } from "./cache.js";
import { callOf, Doubts, MAX_CALLS, Unanswered } from "./doubts.js";

export type Fetch = (reading: Reading) => Promise<Store>;

/** The other objects as one review sees them: what the API server has told it, and otherwise the caches. */
export class Inquiry {
  readonly #caches: ReadonlyMap<string, Cache>;
  readonly #fetch: Fetch;
  readonly #answers = new Map<string, Store | Unanswered>();
  /** Readings that were answered from a cache which cannot be believed, even to allow a write. */
  #unsafe = new Doubts();

  constructor(caches: ReadonlyMap<string, Cache>, fetch: Fetch) {
    this.#caches = caches;
    this.#fetch = fetch;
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

  /** In this order, so that warnings cannot use up the calls that a denial needs. */
  async confirm(ofDenials: readonly Reading[], ofWarnings: readonly Reading[]): Promise<boolean> {
    const doubts = [ofDenials, this.#unsafe.readings, ofWarnings].find(({ length }) => length > 0);
    this.#unsafe = new Doubts();
    if (doubts === undefined) return false;
    const asked = doubts.map(async (reading, at) => {
      try {
        if (this.#answers.size + at >= MAX_CALLS)
          throw new Error(`it takes more than ${MAX_CALLS} calls to the API server`);
        return [callOf(reading), await this.#fetch(reading)] as const;
      } catch (cause) {
        return [callOf(reading), new Unanswered(messageOf(cause), { cause })] as const;
      }
    });
    for (const [call, answer] of await Promise.all(asked)) this.#answers.set(call, answer);
    return true;
  }

  /** The answer about one object, or else about all of its namespace, or else about all. */
  #stored(reading: Reading): Store | Unanswered | undefined {
    if (this.#answers.size === 0) return undefined;
    const ofNamespace = { ...reading, name: undefined };
    const [own, ...wider] = [reading, ofNamespace, { ...ofNamespace, namespace: undefined }].map((one) =>
      this.#answers.get(callOf(one)),
    );
    return own ?? wider.find((one) => one !== undefined && !(one instanceof Unanswered));
  }

  #answerTo(reading: Reading): Store | undefined {
    const answer = this.#stored(reading);
    if (answer instanceof Unanswered) throw answer;
    return answer;
  }
}
