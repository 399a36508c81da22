import { MessageChannel, Worker } from "node:worker_threads";
import { messageOf } from "../../base/text/printing.js";
import type { BoundLookup } from "../../engine/lookups/bound-lookup.js";
import type { Answer } from "../answers/answer.js";
import type { ReviewCluster } from "../live/cluster-judge.js";
import {
  CELLS,
  type ClusterCall,
  type ClusterResult,
  decodeArguments,
  type FromThread,
  type Job,
  type ThreadData,
  type ThreadSettings,
  type ToThread,
} from "./protocol.js";

const LOOK_MS = 50;

export interface ThreadOptions extends ThreadSettings {
  /** A module that loads `rules` and calls `serveJobs`. */
  readonly entry: URL;
  readonly rules: unknown;
  readonly lookups: readonly BoundLookup[];
  openReview(): ReviewCluster;
  /** Called with an error that a function causes after its review, as from a timer. */
  onStray(stack: string): void;
  /** Called with what functions print. */
  onOutput(text: string): void;
}

/** Why a thread is gone. */
export interface Ending {
  /** `undefined` if it was stopped for taking too long. */
  readonly reason: string | undefined;
  /** The job whose function was running, if one was, and that function's position. */
  readonly culprit: { readonly id: number; readonly position: number } | undefined;
  readonly wasReady: boolean;
}

export interface ThreadEvents {
  /** The thread can take a job. */
  onFree(): void;
  onAnswer(id: number, answer: Answer): void;
  onEnd(ending: Ending): void;
}

/** One judging thread, from its start to its end. It judges one review at a time, while others may wait for the API server. */
export class Thread {
  isReady = false;
  readonly #options: ThreadOptions;
  readonly #events: ThreadEvents;
  readonly #worker: Worker;
  readonly #cells = new Int32Array(new SharedArrayBuffer(4 * Object.keys(CELLS).length));
  readonly #clusters = new Map<number, ReviewCluster>();
  /** The last job that it was given, until that job is answered or waits for the API server. */
  #current: number | undefined;
  #isEnded = false;
  #watchdog: NodeJS.Timeout | undefined;
  #stuck = { id: 0, ms: 0 };

  constructor(options: ThreadOptions, events: ThreadEvents) {
    const { entry, rules, denyCode, budgetMs, hasCluster, onOutput } = options;
    const { port1, port2: syncPort } = new MessageChannel();
    const workerData: ThreadData = { rules, denyCode, budgetMs, hasCluster, cells: this.#cells, syncPort };
    this.#options = options;
    this.#events = events;
    this.#worker = new Worker(entry, { workerData, transferList: [syncPort], stdout: true });
    this.#worker.stdout.setEncoding("utf8").on("data", onOutput);
    this.#worker
      .on("message", (message: FromThread) => this.#hear(message))
      .on("error", (error) => this.stop(messageOf(error)))
      .on("exit", (code) => this.stop(`it ended its thread, with the code ${code}`));
    port1.on("message", async (call: ClusterCall) => {
      port1.postMessage(await this.#perform(call));
      Atomics.store(this.#cells, CELLS.answered, 1);
      Atomics.notify(this.#cells, CELLS.answered);
    });
  }

  get isFree(): boolean {
    return this.isReady && this.#current === undefined;
  }

  give(job: Job): void {
    this.#current = job.id;
    this.#send({ job });
    this.#watchdog ??= setInterval(() => this.#look(), LOOK_MS);
  }

  stop(reason: string | undefined): void {
    if (this.#isEnded) return;
    this.#isEnded = true;
    clearInterval(this.#watchdog);
    const [id, position] = [Atomics.load(this.#cells, CELLS.job), Atomics.load(this.#cells, CELLS.rule)];
    void this.#worker.terminate();
    for (const cluster of this.#clusters.values()) cluster.end();
    this.#events.onEnd({
      reason,
      culprit: position > 0 ? { id, position } : undefined,
      wasReady: this.isReady,
    });
  }

  #send(message: ToThread): void {
    this.#worker.postMessage(message);
  }

  /** Ends a thread that is stuck in a user's function, or in what one has left running. Our own code keeps to the budget by itself. */
  #look(): void {
    const current = this.#current;
    if (current === undefined && this.#clusters.size === 0) {
      clearInterval(this.#watchdog);
      this.#watchdog = undefined;
      return;
    }
    const hasNotTakenJob = current !== undefined && Atomics.load(this.#cells, CELLS.taken) !== current;
    const id =
      Atomics.load(this.#cells, CELLS.rule) > 0
        ? Atomics.load(this.#cells, CELLS.job)
        : hasNotTakenJob
          ? current
          : undefined;
    if (id === undefined) return;
    this.#stuck = { id, ms: id === this.#stuck.id ? this.#stuck.ms + LOOK_MS : 0 };
    if (this.#stuck.ms >= this.#options.budgetMs) this.stop(undefined);
  }

  #hear(message: FromThread): void {
    if (this.#isEnded) return;
    if ("stray" in message) {
      this.#options.onStray(message.stray);
    } else if ("isReady" in message) {
      this.isReady = true;
    } else if ("call" in message) {
      void this.#perform(message.call).then((result) => this.#send({ result }));
      this.#release(message.call.id);
    } else {
      this.#clusters.get(message.id)?.end();
      this.#clusters.delete(message.id);
      this.#release(message.id);
      this.#events.onAnswer(message.id, message.answer);
    }
    if (this.isFree) this.#events.onFree();
  }

  #release(id: number): void {
    if (this.#current === id) this.#current = undefined;
  }

  async #perform({ id, method, args }: ClusterCall): Promise<ClusterResult> {
    const { openReview, lookups } = this.#options;
    const cluster = this.#clusters.get(id) ?? openReview();
    this.#clusters.set(id, cluster);
    try {
      const value: unknown = await Reflect.apply(cluster[method], cluster, decodeArguments(args, lookups));
      // Cloned here, so that a value too deep to send is an error like any other.
      return { id, value: method === "find" ? structuredClone([...(value as Iterable<unknown>)]) : value };
    } catch (error) {
      return { id, error: messageOf(error) };
    }
  }
}
