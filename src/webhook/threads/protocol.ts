// What a server and its judging threads say to each other.
import type { MessagePort } from "node:worker_threads";
import type { Registry } from "../../engine/registry/registry.js";
import type { DenyCode } from "../../k8s/field/status.js";
import type { Answer } from "../answers/answer.js";
import type { ReviewCluster } from "../live/cluster-judge.js";

/** The cells of the memory that they share, which the server can read while the thread is stuck. */
export const CELLS = {
  /** The last job that the thread has taken up. */
  taken: 0,
  /** The job whose function is running, and that function's position in `functionRules`, counted from 1. */
  job: 1,
  rule: 2,
  /** Set when the answer to a `find` or an `isConfirmed` is ready. */
  answered: 3,
} as const;

export interface ThreadSettings {
  readonly denyCode: DenyCode;
  readonly budgetMs: number;
  readonly hasCluster: boolean;
}

export interface ThreadData extends ThreadSettings {
  /** What the thread's entry needs to load the same rules. */
  readonly rules: unknown;
  readonly cells: Int32Array;
  /** For the answers that the thread waits for without returning to its event loop. */
  readonly syncPort: MessagePort;
}

export interface Job {
  readonly id: number;
  readonly body: Uint8Array;
  readonly matchedScope: string | undefined;
  /** The functions that have ended a thread on this job, by their position, with the reason. 0 stands for all. */
  readonly failed: ReadonlyMap<number, string | undefined>;
}

export interface ClusterCall {
  readonly id: number;
  readonly method: Exclude<keyof ReviewCluster, "canAnswer" | "end">;
  /** From `encodeArguments`. */
  readonly args: string;
}

export interface ClusterResult {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: string;
}

export type ToThread = { readonly job: Job } | { readonly result: ClusterResult };

export type FromThread =
  | { readonly isReady: true }
  | { readonly call: ClusterCall }
  | { readonly id: number; readonly answer: Answer }
  | { readonly stray: string };

/** The rules that run users' own code, which nothing but the end of its thread can stop. */
export function functionRules({ kinds }: Registry): symbol[] {
  return kinds.flatMap(({ validators }) =>
    validators.flatMap(({ rules }) => rules.flatMap(({ userCode }) => userCode ?? [])),
  );
}

/** A query's lookup holds operators, so it travels as its position in the registry, which both sides have loaded. */
export function encodeArguments(args: readonly unknown[], lookups: readonly unknown[]): string {
  return JSON.stringify(args, (name, value) => (name === "lookup" ? lookups.indexOf(value) : value));
}

export function decodeArguments(text: string, lookups: readonly unknown[]): unknown[] {
  return JSON.parse(text, (name, value) => (name === "lookup" ? lookups[value] : value));
}
