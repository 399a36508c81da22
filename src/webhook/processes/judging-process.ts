import { type ChildProcess, fork } from "node:child_process";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { messageOf } from "../../base/text/printing.js";
import type { BoundLookup } from "../../engine/lookups/bound-lookup.js";
import type { Attempt } from "../answers/answer.js";
import type { ReviewCluster } from "../live/cluster-judge.js";
import {
  BLOCKING_CHANNEL,
  type BlockingMessage,
  type ClusterCall,
  type ClusterResult,
  decodeArguments,
  type FromProcess,
  type Job,
  type Running,
  type Setup,
  type ToProcess,
} from "./protocol.js";
import { Watchdog } from "./watchdog.js";

export interface ProcessOptions {
  /** A module that loads the rules of `setup` and calls `serveJobs`. */
  readonly entry: URL;
  readonly setup: Setup;
  /** For a process that runs users' functions: the memory, in MiB, at which it is ended. */
  readonly maxMebibytes?: number;
  readonly lookups: readonly BoundLookup[];
  openReview(tenant: string): ReviewCluster;
  /** The same list, until the overrides in the cluster change. */
  overrides(): readonly unknown[] | undefined;
  /** Called with an error that a function causes after its review, as from a timer. */
  onStray(stack: string): void;
  /** Called with what functions print. */
  onOutput(text: string): void;
}

/** Why a process is gone. */
export interface Ending {
  /** `undefined` if it was stopped for taking too long. */
  readonly reason: string | undefined;
  readonly culprit: Running | undefined;
  readonly wasReady: boolean;
}

export interface ProcessEvents {
  /** The process can take a job. */
  onFree(): void;
  onAttempt(id: number, attempt: Attempt): void;
  onEnd(ending: Ending): void;
}

/** A job, from when it is given until it is answered. */
interface Held {
  readonly job: Job;
  cluster?: ReviewCluster;
}

/** One judging process, from its start to its end. It judges one review at a time, while others may wait for the API server. */
export class JudgingProcess {
  isReady = false;
  readonly #options: ProcessOptions;
  readonly #events: ProcessEvents;
  readonly #child: ChildProcess;
  readonly #held = new Map<number, Held>();
  /** The jobs that are not waiting for the API server. */
  readonly #working = new Set<Job>();
  #overrides: readonly unknown[] | undefined;
  #running: Running | undefined;
  #watchdog: Watchdog | undefined;
  #isEnded = false;

  constructor(options: ProcessOptions, events: ProcessEvents) {
    const { entry, setup, maxMebibytes, onOutput } = options;
    this.#options = options;
    this.#events = events;
    this.#child = fork(entry, [], {
      execArgv: maxMebibytes ? [`--max-old-space-size=${maxMebibytes}`] : [],
      stdio: ["ignore", "pipe", "inherit", "ipc", "pipe"],
      serialization: "advanced",
    })
      .on("message", (message: FromProcess) => this.#hear(message))
      .on("error", (error) => this.stop(messageOf(error)))
      .on("exit", (code, signal) => this.stop(`its process ended, with ${signal ?? `the code ${code}`}`));
    // Not an argument, which could hold only some hundred overrides.
    this.#child.send?.(JSON.stringify(setup), () => {});
    // These are missing if the process could not be started, which the error reports.
    this.#child.stdout?.setEncoding("utf8").on("data", onOutput);
    const channel = this.#child.stdio?.[BLOCKING_CHANNEL] as Duplex | undefined;
    if (channel)
      createInterface(channel)
        .on("line", (line) => this.#hearBlocking(line, channel))
        .on("error", () => {});
    channel?.on("error", () => {});
  }

  get isFree(): boolean {
    return this.isReady && this.#working.size === 0;
  }

  give(job: Job): void {
    const overrides = this.#options.overrides();
    this.#held.set(job.id, { job });
    if (overrides && overrides !== this.#overrides) this.#send({ overrides }, job);
    this.#overrides = overrides;
    this.#send({ job }, job);
  }

  stop(reason: string | undefined): void {
    if (this.#isEnded) return;
    this.#isEnded = true;
    this.#watchdog?.end();
    if (this.#child.pid !== undefined) this.#child.kill("SIGKILL");
    for (const { cluster } of this.#held.values()) cluster?.end();
    this.#events.onEnd({ reason, culprit: this.#running, wasReady: this.isReady });
  }

  #send(message: ToProcess, job: Job): void {
    this.#working.add(job);
    // A send fails only if the process has ended, which its exit reports.
    this.#child.send(message, () => {});
  }

  #hear(message: FromProcess): void {
    if (this.#isEnded) return;
    if ("stray" in message) {
      this.#options.onStray(message.stray);
    } else if ("isReady" in message) {
      this.#begin();
    } else if ("call" in message) {
      const { job } = this.#release(message.call.id);
      void this.#perform(message.call).then((result) => this.#send({ result }, job));
    } else {
      this.#release(message.id).cluster?.end();
      this.#held.delete(message.id);
      this.#events.onAttempt(message.id, message.attempt);
    }
    if (this.isFree) this.#events.onFree();
  }

  #begin(): void {
    const { maxMebibytes } = this.#options;
    const stop = (reason: string | undefined): void => this.stop(reason);
    this.isReady = true;
    if (maxMebibytes)
      this.#watchdog = new Watchdog({ pid: this.#child.pid, working: this.#working, stop }, maxMebibytes);
  }

  #release(id: number): Held {
    const held = this.#held.get(id) as Held;
    this.#working.delete(held.job);
    this.#watchdog?.hear();
    return held;
  }

  #hearBlocking(line: string, channel: Duplex): void {
    let message: BlockingMessage;
    try {
      message = JSON.parse(line);
    } catch {
      // The line is empty, or its rule was interrupted.
      return;
    }
    if ("running" in message) this.#running = message.running ?? undefined;
    else void this.#answerLine(message.call).then((text) => channel.write(`${message.serial} ${text}\n`));
  }

  /** An object that is nested too deep to send is an error like any other. */
  #answerLine(call: ClusterCall): Promise<string> {
    return this.#perform(call)
      .then((result) => JSON.stringify(result))
      .catch((error: unknown) => JSON.stringify({ id: call.id, error: messageOf(error) }));
  }

  async #perform({ id, tenant, method, args }: ClusterCall): Promise<ClusterResult> {
    const { openReview, lookups } = this.#options;
    try {
      const held = this.#held.get(id) as Held;
      held.cluster ??= openReview(tenant);
      const value: unknown = await Reflect.apply(
        held.cluster[method],
        undefined,
        decodeArguments(args, lookups),
      );
      return { id, value: method === "find" ? [...(value as Iterable<unknown>)] : value };
    } catch (error) {
      return { id, error: messageOf(error) };
    }
  }
}
