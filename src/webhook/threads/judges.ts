import { type Answer, type Attempt, answerTo } from "../../engine/admission/answer.js";
import type { AdmissionSettings } from "../../engine/admission/decide.js";
import type { Kind } from "../../engine/registry/registry.js";
import { Budget } from "../../rules/expression/budget.js";
import { Lane, type Order } from "./lane.js";
import type { ThreadOptions } from "./thread.js";

/** A review up to this size is parsed in about a millisecond. */
export const ORDINARY_BYTES: number = 256 * 1024;
/** What one review may take of the thread that also serves every other. */
const MAIN_THREAD_MS = 25;
/** How long a kind whose functions ran out of time stays away from those of other kinds. */
const BANISHED_MS = 60_000;

/**
 * Chooses where a review is judged, so that none can hold up an ordinary one:
 * users' functions run in one thread, large and slow reviews in another, and all the rest at once, right here.
 */
export class Judges {
  readonly #settings: AdmissionSettings;
  readonly #mainMs: number;
  readonly #heavy: Lane;
  readonly #functions: Lane;
  readonly #banishedUntil = new Map<Kind, number>();
  #hasLoaded: boolean;

  constructor(settings: AdmissionSettings, options: ThreadOptions) {
    this.#settings = settings;
    this.#mainMs = Math.min(MAIN_THREAD_MS, options.budgetMs);
    this.#heavy = new Lane(options, true);
    this.#functions = new Lane(options, false);
    this.#hasLoaded = !settings.registry.kinds.some(({ runsUserCode }) => runsUserCode);
  }

  /** Gives a function that stops the threads. */
  start(): () => void {
    if (!this.#hasLoaded) this.#functions.start();
    return () => {
      for (const lane of [this.#heavy, this.#functions]) lane.stop();
    };
  }

  whyUnready(): string | undefined {
    this.#hasLoaded ||= this.#functions.isReady;
    return this.#hasLoaded ? undefined : "starting the thread for rules that are functions";
  }

  /** At once where it can. It never throws or rejects. */
  answer(order: Order): Answer | Promise<Answer> {
    if (order.body.length > ORDINARY_BYTES) return this.#heavy.judge(order);
    const effort = { budget: new Budget(this.#mainMs), handsOver: true };
    const attempt = answerTo(order.body, this.#settings, { matchedScope: order.matchedScope, effort });
    return attempt instanceof Promise
      ? attempt.then((one) => this.#finish(one, order))
      : this.#finish(attempt, order);
  }

  #finish(attempt: Attempt, order: Order): Answer | Promise<Answer> {
    if (!("handedOver" in attempt)) return attempt;
    const kind = attempt.handedOver;
    if (kind === "slow" || (this.#banishedUntil.get(kind) ?? 0) > performance.now())
      return this.#heavy.judge(order);
    return this.#functions.judge(order).then((answer) => {
      if (answer.record?.isOutOfTime) this.#banishedUntil.set(kind, performance.now() + BANISHED_MS);
      return answer;
    });
  }
}
