import { type Answer, refusalAnswer } from "../answers/answer.js";
import { Refusal } from "../answers/refusal.js";
import type { Job } from "./protocol.js";
import { type Ending, Thread, type ThreadOptions } from "./thread.js";

const MAX_WAITING_BYTES = 64 * 1024 * 1024;
/** Once a review has ended this many threads, all of its functions count as failed. */
const MAX_ENDINGS = 2;

export interface ReceivedReview extends Pick<Job, "body" | "matchedScope"> {
  /** The API server has given up, so the review need not be judged. */
  isAbandoned(): boolean;
}

type QueueOrder = "smallest first" | "as they come";

interface Pending extends ReceivedReview {
  readonly failed: Map<number, string | undefined>;
  endings: number;
  resolve(answer: Answer): void;
}

/** A queue of reviews before one thread, which is started when it is first needed, and again when it has ended. */
export class Lane {
  readonly #options: ThreadOptions;
  readonly #order: QueueOrder;
  #thread: Thread | undefined;
  #queue: Pending[] = [];
  readonly #given = new Map<number, Pending>();
  #lastId = 0;
  #isStopped = false;

  constructor(options: ThreadOptions, order: QueueOrder) {
    this.#options = options;
    this.#order = order;
  }

  get isReady(): boolean {
    return this.#thread?.isReady === true;
  }

  judge(review: ReceivedReview): Promise<Answer> {
    return new Promise((resolve) => {
      this.#queue.push({ ...review, failed: new Map(), endings: 0, resolve });
      // This order keeps a flood of the largest objects from holding up one that is merely large.
      if (this.#order === "smallest first") this.#queue.sort((a, b) => a.body.length - b.body.length);
      this.#advance();
      while (
        this.#queue.length > 1 &&
        this.#queue.reduce((sum, { body }) => sum + body.length, 0) > MAX_WAITING_BYTES
      )
        this.#queue
          .pop()
          ?.resolve(refusalAnswer(new Refusal(429, "too many reviews are waiting; retry in a second")));
    });
  }

  start(): void {
    this.#thread ??= new Thread(this.#options, {
      onFree: () => this.#advance(),
      onAnswer: (id, answer) => {
        this.#given.get(id)?.resolve(answer);
        this.#given.delete(id);
      },
      onEnd: (ending) => this.#recover(ending),
    });
  }

  stop(): void {
    this.#isStopped = true;
    this.#thread?.stop("the server is stopping");
  }

  #advance(): void {
    try {
      this.start();
    } catch (error) {
      this.#refuseAll(error);
    }
    while (this.#thread?.isFree && this.#queue.length > 0) {
      const next = this.#queue.shift() as Pending;
      const { body, matchedScope, failed } = next;
      if (next.isAbandoned()) {
        next.resolve(refusalAnswer(new Refusal(429, "the review waited too long")));
      } else {
        this.#given.set(++this.#lastId, next);
        this.#thread.give({ id: this.#lastId, body, matchedScope, failed });
      }
    }
  }

  #refuseAll(error: unknown): void {
    for (const { resolve } of this.#queue.splice(0)) resolve(refusalAnswer(error));
  }

  /** After a thread has ended, the reviews that it held start again. The function that was running fails at once this time, as if it threw. */
  #recover({ reason, culprit, wasReady }: Ending): void {
    this.#thread = undefined;
    const again: Pending[] = [];
    for (const [id, pending] of this.#given) {
      if (culprit?.id === id) pending.failed.set(culprit.position, reason);
      if (culprit === undefined || culprit.id === id) pending.endings++;
      if (pending.endings === MAX_ENDINGS) pending.failed.set(0, reason);
      if (pending.endings <= MAX_ENDINGS) again.push(pending);
      else pending.resolve(refusalAnswer(new Error(`a review keeps ending its thread: ${reason}`)));
    }
    this.#given.clear();
    this.#queue = [...again, ...this.#queue];
    if (wasReady && !this.#isStopped) this.#advance();
    else this.#giveUp(reason);
  }

  /** The thread is not started again until a review needs it, so a module that cannot load makes no busy loop. */
  #giveUp(reason: string | undefined): void {
    const error = new Error(`cannot start a thread for the rules: ${reason}`);
    if (!this.#isStopped) this.#options.onStray(error.message);
    this.#refuseAll(error);
  }
}
