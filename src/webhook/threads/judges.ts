import type { AdmissionSettings } from "../../engine/admission/decide.js";
import type { Kind } from "../../engine/registry/registry.js";
import { type Answer, type Attempt, answerTo, FirstTry } from "../answers/answer.js";
import { Lane, type ReceivedReview } from "./lane.js";
import type { ThreadOptions } from "./thread.js";

/** A review up to this size is parsed in about a millisecond. */
export const ORDINARY_BYTES: number = 256 * 1024;
/** The budget of a review on the main thread, which also serves all other reviews and the probes. */
const MAIN_THREAD_MS = 25;
/** After a kind's function has run out of time, the kind goes to the heavy thread for this long, away from other kinds' functions. */
const BANISHED_MS = 60_000;

/**
 * Chooses where a review is judged, so that none holds up the ordinary ones for long:
 * users' functions run in one thread, large and slow reviews in another, and all the rest at once, on the main thread.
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
    this.#heavy = new Lane(options, "smallest first");
    this.#functions = new Lane(options, "as they come");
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

  /** Answers at once where no thread or API server is needed. It never throws or rejects. */
  answer(review: ReceivedReview): Answer | Promise<Answer> {
    if (review.body.length > ORDINARY_BYTES) return this.#heavy.judge(review);
    const attempt = answerTo(review.body, this.#settings, new FirstTry(this.#mainMs), review.matchedScope);
    return attempt instanceof Promise
      ? attempt.then((one) => this.#finish(one, review))
      : this.#finish(attempt, review);
  }

  #finish(attempt: Attempt, review: ReceivedReview): Answer | Promise<Answer> {
    if (!("handedOver" in attempt)) return attempt;
    const kind = attempt.handedOver;
    if (kind === "slow" || (this.#banishedUntil.get(kind) ?? 0) > performance.now())
      return this.#heavy.judge(review);
    return this.#functions.judge(review).then((answer) => {
      if (answer.record?.isOutOfTime) this.#banishedUntil.set(kind, performance.now() + BANISHED_MS);
      return answer;
    });
  }
}
