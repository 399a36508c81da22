import type { AdmissionSettings } from "../../engine/admission/decide.js";
import { type Answer, type Attempt, answerTo, type HandOver, Try } from "../answers/answer.js";
import type { ProcessOptions } from "./judging-process.js";
import { Lane, ORDINARY_BYTES, type ReceivedReview } from "./lane.js";

/** The time of a try in the server itself, which also serves all other reviews and the probes. */
const OWN_TRY_MS = 25;
/** A function first gets this long, and then five times as long, before it gets the whole budget. */
const QUICK_TRY_MS = 50;

const UNREAD: HandOver = { kind: "", runsFunctions: false };

export interface JudgesOptions extends ProcessOptions {
  readonly budgetMs: number;
  readonly maxMebibytes: number;
}

/**
 * Chooses where a review is judged. It gets short tries before long ones, so it never waits long for one that runs away.
 * Most reviews are answered at once, in the server. Large and slow ones go to one process, and users' functions to two others.
 */
export class Judges {
  readonly #settings: AdmissionSettings;
  readonly #budgetMs: number;
  readonly #heavy: Lane;
  readonly #quick: Lane;
  readonly #slow: Lane;
  /** The lanes that have not yet loaded the rules. They start with the server, so that no review waits for that. */
  #loading: readonly Lane[];

  constructor(settings: AdmissionSettings, { budgetMs, maxMebibytes, ...options }: JudgesOptions) {
    this.#settings = settings;
    this.#budgetMs = budgetMs;
    this.#heavy = new Lane(options);
    this.#quick = new Lane({ ...options, maxMebibytes });
    this.#slow = new Lane({ ...options, maxMebibytes });
    const hasFunctions = settings.registry.kinds.some(({ runsUserCode }) => runsUserCode);
    this.#loading = hasFunctions ? [this.#quick, this.#slow] : [];
  }

  /** Gives a function that stops the processes. */
  start(): () => void {
    for (const lane of this.#loading) lane.start();
    return () => {
      for (const lane of [this.#heavy, this.#quick, this.#slow]) lane.stop();
    };
  }

  whyUnready(): string | undefined {
    this.#loading = this.#loading.filter(({ isReady }) => !isReady);
    return this.#loading.length === 0 ? undefined : "starting the processes for rules that are functions";
  }

  /** Answers at once where no other process and no API server is needed. It never throws or rejects. */
  answer(review: ReceivedReview): Answer | Promise<Answer> {
    if (review.body.length > ORDINARY_BYTES) return this.#finish(UNREAD, review);
    const budget = new Try({ ms: Math.min(OWN_TRY_MS, this.#budgetMs), isLast: false, runsFunctions: false });
    const attempt = answerTo(review.body, this.#settings, budget, review.matchedScope);
    if (attempt instanceof Promise) return attempt.then((one) => this.#finish(one, review));
    return "code" in attempt ? attempt : this.#finish(attempt, review);
  }

  async #finish(first: Attempt, review: ReceivedReview): Promise<Answer> {
    const whole = this.#budgetMs;
    const tries: [Lane, number][] = [
      [this.#heavy, whole],
      [this.#quick, QUICK_TRY_MS],
      [this.#slow, 5 * QUICK_TRY_MS],
      [this.#slow, whole],
    ];
    let attempt = first;
    for (const [lane, ms] of tries) {
      if ("code" in attempt) break;
      const { runsFunctions } = attempt;
      if (runsFunctions !== (lane === this.#heavy) && ms <= whole)
        attempt = await lane.judge(review, attempt, { ms, isLast: ms === whole, runsFunctions });
    }
    return attempt as Answer;
  }
}
