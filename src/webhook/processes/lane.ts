import { FairQueue } from "../../base/fair-queue.js";
import { type Attempt, type HandOver, refusalAnswer, type TryLimits } from "../answers/answer.js";
import { Refusal } from "../answers/refusal.js";
import { type Ending, JudgingProcess, type ProcessOptions } from "./judging-process.js";
import type { Job } from "./protocol.js";

const MAX_WAITING_BYTES = 64 * 1024 * 1024;
/** Once a review has ended this many processes, all of its functions count as failed. */
const MAX_ENDINGS = 2;

/** A review up to this size is parsed in about a millisecond. */
export const ORDINARY_BYTES: number = 256 * 1024;

export interface ReceivedReview extends Pick<Job, "body" | "matchedScope"> {
  /** The API server has given up, so the review need not be judged. */
  isAbandoned(): boolean;
}

interface Pending extends ReceivedReview {
  readonly from: HandOver;
  readonly limits: TryLimits;
  readonly failed: Map<number | "all", string | undefined>;
  endings: number;
  resolve(attempt: Attempt): void;
}

/** Shorter tries go first, and ordinary reviews before large ones. So a flood of the largest objects cannot hold up one that is merely large. */
function rankOf({ limits, body }: Pending): number {
  return limits.ms + Math.floor(body.length / ORDINARY_BYTES);
}

/**
 * A queue of reviews before one process, whose time the kinds share equally.
 * The process is started when it is first needed, and again when it has ended.
 */
export class Lane {
  readonly #options: ProcessOptions;
  readonly #queue = new FairQueue<Pending>();
  readonly #given = new Map<number, Pending>();
  #process: JudgingProcess | undefined;
  #waitingBytes = 0;
  /** The review that was given last, until the lane has charged its kind for the time. */
  #latest: { readonly kind: string; readonly givenAt: number } | undefined;
  #lastId = 0;
  #isStopped = false;

  constructor(options: ProcessOptions) {
    this.#options = options;
  }

  get isReady(): boolean {
    return this.#process?.isReady === true;
  }

  /** Gives `from` back if the process ends before a review's last try. */
  judge(review: ReceivedReview, from: HandOver, limits: TryLimits): Promise<Attempt> {
    return new Promise((resolve) => {
      this.#enqueue({ ...review, from, limits, failed: new Map(), endings: 0, resolve });
      this.#advance();
      while (this.#waitingBytes > Math.max(MAX_WAITING_BYTES, review.body.length)) this.#shedLargest();
    });
  }

  start(): void {
    try {
      this.#process ??= new JudgingProcess(this.#options, {
        onFree: () => this.#advance(),
        onAttempt: (id, attempt) => {
          this.#given.get(id)?.resolve(attempt);
          this.#given.delete(id);
        },
        onEnd: (ending) => this.#recover(ending),
      });
    } catch (error) {
      this.#giveUp(`${error}`);
    }
  }

  stop(): void {
    this.#isStopped = true;
    this.#process?.stop("the server is stopping");
  }

  #enqueue(pending: Pending): void {
    this.#queue.add(pending, pending.from.kind, rankOf(pending));
    this.#waitingBytes += pending.body.length;
  }

  #dequeue(): Pending | undefined {
    if (this.#latest) this.#queue.charge(this.#latest.kind, performance.now() - this.#latest.givenAt);
    const next = this.#queue.take();
    this.#latest = next && { kind: next.from.kind, givenAt: performance.now() };
    this.#waitingBytes -= next?.body.length ?? 0;
    return next;
  }

  #shedLargest(): void {
    const largest = this.#queue.items().reduce((a, b) => (a.body.length > b.body.length ? a : b));
    this.#queue.remove(largest);
    this.#waitingBytes -= largest.body.length;
    largest.resolve(refusalAnswer(new Refusal(429, "too many reviews are waiting; retry in a second")));
  }

  #advance(): void {
    this.start();
    while (this.#process?.isFree) {
      const next = this.#dequeue();
      if (next === undefined) return;
      const { body, matchedScope, limits, failed } = next;
      if (next.isAbandoned()) {
        next.resolve(refusalAnswer(new Refusal(429, "the review waited too long")));
      } else {
        this.#given.set(++this.#lastId, next);
        this.#process.give({ id: this.#lastId, body, matchedScope, limits, failed });
      }
    }
  }

  #recover(ending: Ending): void {
    this.#process = undefined;
    for (const [id, pending] of this.#given) {
      if (pending.limits.isLast) this.#tryAgain(id, pending, ending);
      else pending.resolve(pending.from);
    }
    this.#given.clear();
    if (ending.wasReady && !this.#isStopped) this.#advance();
    else this.#giveUp(ending.reason);
  }

  /** The function that was running fails at once the next time, as if it threw. */
  #tryAgain(id: number, pending: Pending, { reason, culprit }: Ending): void {
    if (culprit?.id === id) pending.failed.set(culprit.position, reason);
    if (culprit === undefined || culprit.id === id) pending.endings++;
    if (pending.endings === MAX_ENDINGS) pending.failed.set("all", reason);
    if (pending.endings <= MAX_ENDINGS) this.#enqueue(pending);
    else pending.resolve(refusalAnswer(new Error(`a review keeps ending its process: ${reason}`)));
  }

  /** The process is not started again until a review needs it, so a module that cannot load makes no busy loop. */
  #giveUp(reason: string | undefined): void {
    const error = new Error(`cannot start a process for the rules: ${reason}`);
    if (!this.#isStopped) this.#options.onStray(error.message);
    for (let next = this.#dequeue(); next; next = this.#dequeue()) next.resolve(refusalAnswer(error));
  }
}
