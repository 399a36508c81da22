// The code that runs inside a judging thread. thread.ts is the server's side.
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { stackOf } from "../../base/text/printing.js";
import type { Registry } from "../../engine/registry/registry.js";
import { Budget, OutOfTime, type Purpose, type RunningRule } from "../../rules/js/budget.js";
import { type Answer, answerTo } from "../answers/answer.js";
import { clusterJudge, type ReviewCluster } from "../live/cluster-judge.js";
import { ConfirmationError } from "../live/confirmations.js";
import {
  CELLS,
  type ClusterCall,
  type ClusterResult,
  encodeArguments,
  type FromThread,
  functionRules,
  type Job,
  type ThreadData,
  type ToThread,
} from "./protocol.js";

function resultOf<T>({ value, error }: ClusterResult): T {
  if (error !== undefined) throw new ConfirmationError(error);
  return value as T;
}

/** A user's function takes no steps, so this budget shows the server which one is running. The server ends a thread that is stuck. */
class WatchedBudget extends Budget {
  readonly #job: Job;
  readonly #cells: Int32Array;
  readonly #functions: readonly symbol[];

  constructor(job: Job, { budgetMs, cells }: ThreadData, functions: readonly symbol[]) {
    super(budgetMs);
    this.#job = job;
    this.#cells = cells;
    this.#functions = functions;
  }

  /** A function that has already ended a thread on this job fails at once, for the same reason. */
  override begin(purpose: Purpose, rule?: RunningRule): void {
    super.begin(purpose, rule);
    const userCode = rule?.userCode;
    if (userCode === undefined) return;
    const [{ id, failed }, position] = [this.#job, this.#functions.indexOf(userCode) + 1];
    if (failed.has(position) || failed.has(0)) {
      const reason = failed.get(failed.has(position) ? position : 0);
      throw reason === undefined ? new OutOfTime(this.ms) : new Error(reason);
    }
    Atomics.store(this.#cells, CELLS.job, id);
    Atomics.store(this.#cells, CELLS.rule, position);
  }

  override end(): void {
    Atomics.store(this.#cells, CELLS.rule, 0);
    super.end();
  }
}

export function serveJobs(port: MessagePort, registry: Registry, data: ThreadData): void {
  const { cells, syncPort, denyCode, hasCluster } = data;
  const { lookups } = registry;
  const functions = functionRules(registry);
  const waiting = new Map<number, (result: ClusterResult) => void>();
  const send = (message: FromThread): void => port.postMessage(message);

  /** The caches are in the server's main thread. Evaluation is synchronous, so this thread blocks while it reads them. */
  function clusterOf(id: number): ReviewCluster {
    const callOf = (method: ClusterCall["method"], args: unknown[]): ClusterCall => ({
      id,
      method,
      args: encodeArguments(args, lookups),
    });
    function now<T>(method: ClusterCall["method"], ...args: unknown[]): T {
      Atomics.store(cells, CELLS.answered, 0);
      syncPort.postMessage(callOf(method, args));
      while (Atomics.load(cells, CELLS.answered) === 0) Atomics.wait(cells, CELLS.answered, 0);
      return resultOf(receiveMessageOnPort(syncPort)?.message);
    }
    async function later<T>(method: ClusterCall["method"], ...args: unknown[]): Promise<T> {
      send({ call: callOf(method, args) });
      return resultOf(await new Promise<ClusterResult>((resolve) => waiting.set(id, resolve)));
    }
    return {
      canAnswer: () => true,
      find: (query) => now("find", query),
      isConfirmed: (query) => now("isConfirmed", query),
      confirm: (...queries) => later("confirm", ...queries),
      claim: (order) => later("claim", order),
      end: () => waiting.delete(id),
    };
  }

  function take(job: Job): void {
    const { id, body, matchedScope } = job;
    Atomics.store(cells, CELLS.taken, id);
    const cluster = hasCluster ? clusterJudge(() => clusterOf(id)) : undefined;
    const answer = answerTo(
      body,
      { registry, denyCode, cluster },
      new WatchedBudget(job, data, functions),
      matchedScope,
    );
    void Promise.resolve(answer).then((settled) => send({ id, answer: settled as Answer }));
  }

  // What a function leaves behind, such as a promise or a timer, must not end the thread.
  process.on("uncaughtException", (thrown) => send({ stray: stackOf(thrown) }));
  port.on("message", (message: ToThread) =>
    "job" in message ? take(message.job) : waiting.get(message.result.id)?.(message.result),
  );
  send({ isReady: true });
}
