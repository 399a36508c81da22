import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { textAt } from "../../base/json/values.js";
import { type ApiClient, hasCode } from "./api-client.js";
import { failureText, RecurringFault, type Right } from "./faults.js";
import type { Collection } from "./listing.js";
import { measuredWatch, SHORT_WATCH_SECONDS } from "./measured-watch.js";
import type { WatchEvent } from "./watch.js";

const ABSENT_POLL_MS = 1000;
const MAX_RETRY_MS = 4000;
/** After an outage of more tries than this we list again, since the cluster may have been restored from a backup. */
const MAX_RESUMES = 3;

export interface WatchedOptions {
  readonly api: ApiClient;
  readonly log: Logger;
  /** The age up to which the copy counts as current. A watch lasts a third of it, so a healthy copy stays below. */
  readonly maxAgeSeconds: number;
  /** The `fieldgate manifests` command that prints the rights. */
  readonly rightsCommand?: string;
}

/** Where a watch goes on. */
export interface Position {
  readonly collection: Collection;
  readonly resourceVersion: string;
}

/** Follows a collection by a list and a watch, through every fault. A subclass keeps the copy. */
export abstract class WatchedCollection {
  /** `undefined` until it is listed, and while the kind is not served. */
  collection: Collection | undefined;
  /** It has been listed and watched, or found not to be served. This stays true through later faults. */
  hasStarted = false;
  readonly fault: RecurringFault;
  readonly #options: WatchedOptions;
  readonly #subject: Omit<Right, "verb">;
  /** Without it, a list comes first. */
  #resourceVersion: string | undefined;
  /** The copy has every change that was stored before this time. */
  #completeAt = performance.now();
  #failures = 0;

  constructor(subject: Omit<Right, "verb">, options: WatchedOptions) {
    this.fault = new RecurringFault(options.log);
    this.#subject = subject;
    this.#options = options;
  }

  /** Replaces the copy. It gives `undefined` if the kind is not served. */
  protected abstract list(signal: AbortSignal): Promise<Position | undefined>;

  /** It is not called for a bookmark. */
  protected abstract apply(event: WatchEvent): void;

  /** How far behind the API server the copy is, at most. */
  get ageSeconds(): number {
    return (performance.now() - this.#completeAt) / 1000;
  }

  get isCurrent(): boolean {
    return this.hasStarted && !this.#isStale;
  }

  get #isStale(): boolean {
    return this.ageSeconds > this.#options.maxAgeSeconds;
  }

  /** `undefined` while there is no watch to resume. */
  get position(): Position | undefined {
    const [{ collection }, resourceVersion] = [this, this.#resourceVersion];
    return collection && resourceVersion !== undefined ? { collection, resourceVersion } : undefined;
  }

  async run(signal: AbortSignal): Promise<void> {
    for (let isFreshlyListed = false; !signal.aborted; ) {
      const [{ position }, wasStale] = [this, this.#isStale];
      try {
        await (position ? this.#watch(position, signal) : this.#list(signal));
      } catch (error) {
        if (!signal.aborted) await this.#recover(position ? "watch" : "list", error);
      }
      // A whole watch has not caught up, as when it trickles, and a list may be quicker.
      // The first watch after a slow list is given more time, since it brings all that changed meanwhile.
      if (position && wasStale && this.#isStale && !isFreshlyListed) this.#resourceVersion = undefined;
      isFreshlyListed = position === undefined;
    }
  }

  async #recover(verb: string, error: unknown): Promise<void> {
    const isGone = hasCode(error, 404, 410);
    if (!isGone)
      this.fault.report(failureText({ verb, ...this.#subject }, error, this.#options.rightsCommand));
    if (isGone || (this.#failures >= MAX_RESUMES && !hasCode(error, 403))) this.#resourceVersion = undefined;
    await sleep(Math.min(100 * 2 ** this.#failures++, MAX_RETRY_MS) * (0.5 + Math.random() / 2));
  }

  async #list(signal: AbortSignal): Promise<void> {
    const askedAt = performance.now();
    const position = await this.list(signal);
    this.collection = position?.collection;
    this.#resourceVersion = position?.resourceVersion;
    this.#completeAt = askedAt;
    if (position !== undefined) return;
    this.hasStarted = true;
    await sleep(ABSENT_POLL_MS);
  }

  async #watch({ collection, resourceVersion }: Position, signal: AbortSignal): Promise<void> {
    const [askedAt, { api, maxAgeSeconds }] = [performance.now(), this.#options];
    await measuredWatch(api, collection, {
      resourceVersion,
      seconds: this.ageSeconds > maxAgeSeconds / 2 ? SHORT_WATCH_SECONDS : maxAgeSeconds / 3,
      signal,
      onOpen: () => {
        this.hasStarted = true;
        this.fault.clear();
      },
      onEvent: (event) => {
        if (event.type !== "BOOKMARK") this.apply(event);
        this.#resourceVersion = textAt(event.object, ["metadata", "resourceVersion"]);
        this.#failures = 0;
      },
      onComplete: () => {
        this.#completeAt = Math.max(this.#completeAt, askedAt);
      },
    });
    this.#failures = 0;
  }
}
