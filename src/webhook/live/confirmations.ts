// A cache may lag behind the cluster, so an answer that leads to a denial or a warning is checked with the API server.
import { messageOf } from "../../base/text/printing.js";
import type { CacheQuery } from "../../engine/lookups/bound-lookup.js";
import type { WatchedCache } from "../../engine/lookups/watched-cache.js";
import type { OtherObject } from "../../rules/js/lookups.js";
import type { Findable } from "./changes.js";

/** The most reads from the API server that one review may make. */
const MAX_CALLS = 32;

/** Reads the objects of a query from the API server. */
export type Fetch = (query: CacheQuery) => Promise<Findable>;

/** Thrown into a rule whose query the API server did not answer. */
export class ConfirmationError extends Error {}

/** Equal for the queries that one call answers. */
function callOf({ target, namespace, name }: CacheQuery): string {
  return JSON.stringify([target.id, namespace, name]);
}

/** Queries to check with the API server, one for each call. Collecting stops just past the limit, so that we can tell it was exceeded. */
export class QueriesToConfirm {
  readonly #byCall = new Map<string, CacheQuery>();

  get isFull(): boolean {
    return this.#byCall.size > MAX_CALLS;
  }

  get queries(): CacheQuery[] {
    return [...this.#byCall.values()];
  }

  add(query: CacheQuery): void {
    if (!this.isFull) this.#byCall.set(callOf(query), query);
  }
}

/** The other objects as one review sees them: what the API server has confirmed to it, and otherwise the caches. */
export class Confirmations {
  readonly #caches: ReadonlyMap<string, WatchedCache>;
  readonly #fetch: Fetch;
  readonly #answers = new Map<string, Findable | ConfirmationError>();
  /** Queries that were answered by a cache which is known to be behind. Even an allowed write must confirm these. */
  #stale = new QueriesToConfirm();

  constructor(caches: ReadonlyMap<string, WatchedCache>, fetch: Fetch) {
    this.#caches = caches;
    this.#fetch = fetch;
  }

  *find(query: CacheQuery): Generator<OtherObject> {
    const answer = this.#answerTo(query);
    if (answer !== undefined) return yield* answer.find(query);
    const { cache, isCurrent } = this.#caches.get(query.target.id) as WatchedCache;
    let isEmpty = true;
    if (!isCurrent) this.#stale.add(query);
    for (const cached of cache.find(query)) {
      isEmpty = false;
      const ofObject = { ...query, namespace: cached.namespace || undefined, name: cached.name };
      yield* this.#answerTo(ofObject)?.find(ofObject) ?? [cached];
    }
    if (isEmpty && query.mustExist) this.#stale.add(query);
  }

  isConfirmed(query: CacheQuery): boolean {
    return this.#outcomeOf(query) !== undefined;
  }

  /** One call confirms one group, the most urgent first, so that warnings cannot use up the calls that a denial needs. */
  confirm(ofDenials: readonly CacheQuery[], ofWarnings: readonly CacheQuery[]): false | Promise<true> {
    const queries = [ofDenials, this.#stale.queries, ofWarnings].find(({ length }) => length > 0);
    this.#stale = new QueriesToConfirm();
    return queries !== undefined && this.#ask(queries);
  }

  async #ask(queries: readonly CacheQuery[]): Promise<true> {
    const asked = queries.map(async (query, at) => {
      try {
        if (this.#answers.size + at >= MAX_CALLS)
          throw new Error(`it takes more than ${MAX_CALLS} calls to the API server`);
        return [callOf(query), await this.#fetch(query)] as const;
      } catch (cause) {
        return [callOf(query), new ConfirmationError(messageOf(cause), { cause })] as const;
      }
    });
    for (const [call, answer] of await Promise.all(asked)) this.#answers.set(call, answer);
    return true;
  }

  /** The outcome of the query's own call, or else an answer about all of its namespace, or about the whole cluster. */
  #outcomeOf(query: CacheQuery): Findable | ConfirmationError | undefined {
    if (this.#answers.size === 0) return undefined;
    const ofNamespace = { ...query, name: undefined };
    const [own, ...wider] = [query, ofNamespace, { ...ofNamespace, namespace: undefined }].map((one) =>
      this.#answers.get(callOf(one)),
    );
    return own ?? wider.find((one) => one !== undefined && !(one instanceof ConfirmationError));
  }

  #answerTo(query: CacheQuery): Findable | undefined {
    const outcome = this.#outcomeOf(query);
    if (outcome instanceof ConfirmationError) throw outcome;
    return outcome;
  }
}
