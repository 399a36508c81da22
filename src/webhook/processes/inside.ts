// The code that runs inside a judging process. judging-process.ts is the server's side.

import { stackOf } from "../../base/text/printing.js";
import { overrideIn } from "../../engine/overrides/override.js";
import type { Registry } from "../../engine/registry/registry.js";
import { answerTo } from "../answers/answer.js";
import { clusterJudge, type ReviewCluster } from "../live/cluster-judge.js";
import { ConfirmationError } from "../live/confirmations.js";
import { ask } from "./blocking-channel.js";
import { InterruptingTry } from "./interrupting-try.js";
import {
  type ClusterCall,
  type ClusterResult,
  encodeArguments,
  type FromProcess,
  functionRules,
  type Job,
  type Setup,
  type ToProcess,
} from "./protocol.js";

function resultOf<T>({ value, error }: ClusterResult): T {
  if (error !== undefined) throw new ConfirmationError(error);
  return value as T;
}

// With a callback, a send to a server that has ended is no error.
const send = (message: FromProcess): unknown => process.send?.(message, () => {});

/** Only the server ends this process: not a function, nor what one leaves behind, nor a signal to the whole process group. */
function stayAlive(): void {
  const { exit } = process;
  process.exit = (code) => {
    throw new Error(`it called process.exit(${code ?? ""})`);
  };
  process.on("disconnect", () => exit(0));
  process.on("uncaughtException", (thrown) => send({ stray: stackOf(thrown) }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
}

export function serveJobs(registry: Registry, { denyCode, hasCluster }: Setup): void {
  const { lookups } = registry;
  const functions = functionRules(registry);
  const waiting = new Map<number, (result: ClusterResult) => void>();

  /** The caches are in the server. Evaluation is synchronous, so this process blocks while it reads them. */
  function clusterOf(id: number, tenant: string): ReviewCluster {
    const callOf = (method: ClusterCall["method"], ...args: unknown[]): ClusterCall => ({
      id,
      tenant,
      method,
      args: encodeArguments(args, lookups),
    });
    async function later<T>(call: ClusterCall): Promise<T> {
      send({ call });
      return resultOf(await new Promise<ClusterResult>((resolve) => waiting.set(id, resolve)));
    }
    return {
      canAnswer: () => true,
      find: (query) => resultOf(ask(callOf("find", query))),
      isConfirmed: (query) => resultOf(ask(callOf("isConfirmed", query))),
      confirm: (...queries) => later(callOf("confirm", ...queries)),
      claim: (request) => later(callOf("claim", request)),
      end: () => waiting.delete(id),
    };
  }

  async function take(job: Job): Promise<void> {
    const { id, body, matchedScope } = job;
    const cluster = hasCluster ? clusterJudge((tenant) => clusterOf(id, tenant)) : undefined;
    const budget = new InterruptingTry(job, functions);
    send({ id, attempt: await answerTo(body, { registry, denyCode, cluster }, budget, matchedScope) });
  }

  stayAlive();
  process.on("message", (message: ToProcess) => {
    if ("job" in message) void take(message.job);
    else if ("result" in message) waiting.get(message.result.id)?.(message.result);
    else
      registry.overrides.follow(
        message.overrides.map((one) => registry.readOverride(one)).flatMap(overrideIn),
      );
  });
  send({ isReady: true });
}
