// The side of a judging thread that runs in it.
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { stackOf } from "../../base/text/printing.js";
import { type Answer, answerTo } from "../../engine/admission/answer.js";
import type { Effort } from "../../engine/effort.js";
import type { Registry } from "../../engine/registry/registry.js";
import { Budget, OutOfTime } from "../../rules/expression/budget.js";
import { Unanswered } from "../live/doubts.js";
import { clusterJudge, type Session } from "../live/session.js";
import {
  encodeArguments,
  type FromThread,
  functionRules,
  type Job,
  type SessionCall,
  type SessionResult,
  SLOTS,
  type ThreadData,
  type ToThread,
} from "./protocol.js";

function resultOf<T>({ value, error }: SessionResult): T {
  if (error !== undefined) throw new Unanswered(error);
  return value as T;
}

export function serveJobs(port: MessagePort, registry: Registry, data: ThreadData): void {
  const { slots, syncPort, budgetMs, denyCode, hasCluster } = data;
  const { needs } = registry;
  const places = new Map(functionRules(registry).map(({ identity }, at) => [identity, at + 1]));
  const waiting = new Map<number, (result: SessionResult) => void>();
  const send = (message: FromThread): void => port.postMessage(message);

  /** The caches are in the server's main thread. Evaluation is synchronous, so it blocks for what it reads of them. */
  function sessionOf(id: number): Session {
    const callOf = (method: SessionCall["method"], args: unknown[]): SessionCall => ({
      id,
      method,
      args: encodeArguments(args, needs),
    });
    function now<T>(method: SessionCall["method"], ...args: unknown[]): T {
      Atomics.store(slots, SLOTS.answered, 0);
      syncPort.postMessage(callOf(method, args));
      while (Atomics.load(slots, SLOTS.answered) === 0) Atomics.wait(slots, SLOTS.answered, 0);
      return resultOf(receiveMessageOnPort(syncPort)?.message);
    }
    async function later<T>(method: SessionCall["method"], ...args: unknown[]): Promise<T> {
      send({ call: callOf(method, args) });
      return resultOf(await new Promise<SessionResult>((resolve) => waiting.set(id, resolve)));
    }
    return {
      knows: () => true,
      find: (reading) => now("find", reading),
      isConfirmed: (reading) => now("isConfirmed", reading),
      confirm: (...doubts) => later("confirm", ...doubts),
      claim: (order) => later("claim", order),
      end: () => waiting.delete(id),
    };
  }

  const errorOf = (reason: string | undefined): Error =>
    reason === undefined ? new OutOfTime(budgetMs) : new Error(reason);

  function effortOf({ id, isHeavy, failed }: Job): Effort {
    return {
      budget: new Budget(budgetMs, 0),
      isHeavy,
      announce(rule) {
        const place = rule?.runsUserCode ? (places.get(rule.identity) as number) : 0;
        const known = place > 0 ? [place, 0].find((one) => failed.has(one)) : undefined;
        if (known !== undefined) throw errorOf(failed.get(known));
        Atomics.store(slots, SLOTS.job, id);
        Atomics.store(slots, SLOTS.rule, place);
      },
    };
  }

  function take(job: Job): void {
    const { id, body, matchedScope } = job;
    Atomics.store(slots, SLOTS.taken, id);
    const cluster = hasCluster ? clusterJudge(() => sessionOf(id)) : undefined;
    const answer = answerTo(body, { registry, denyCode, cluster }, { matchedScope, effort: effortOf(job) });
    void Promise.resolve(answer).then((settled) => send({ id, answer: settled as Answer }));
  }

  // What a function leaves behind, such as a promise or a timer, must not cost the thread.
  process.on("uncaughtException", (thrown) => send({ stray: stackOf(thrown) }));
  port.on("message", (message: ToThread) =>
    "job" in message ? take(message.job) : waiting.get(message.result.id)?.(message.result),
  );
  send({ isReady: true });
}
