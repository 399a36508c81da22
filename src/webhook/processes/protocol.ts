// What a server and its judging processes say to each other.
import type { Registry } from "../../engine/registry/registry.js";
import type { DenyCode } from "../../k8s/field/status.js";
import type { Attempt, TryLimits } from "../answers/answer.js";
import type { ReviewCluster } from "../live/cluster-judge.js";

/** The file descriptor of a second channel, for what a process says while it cannot return to its event loop. Each message is a line of JSON. */
export const BLOCKING_CHANNEL = 4;

/** A process gets this, as JSON, in its first message. */
export interface Setup {
  /** What its entry needs to load the same rules. */
  readonly rules: unknown;
  readonly denyCode: DenyCode;
  readonly hasCluster: boolean;
}

export interface Job {
  readonly id: number;
  readonly body: Uint8Array;
  readonly matchedScope: string | undefined;
  readonly limits: TryLimits;
  /** The functions that have ended a process on this job, by their position in `functionRules`, with the reason. */
  readonly failed: ReadonlyMap<number | "all", string | undefined>;
}

export interface ClusterCall {
  readonly id: number;
  readonly tenant: string;
  readonly method: Exclude<keyof ReviewCluster, "canAnswer" | "end">;
  /** From `encodeArguments`. */
  readonly args: string;
}

export interface ClusterResult {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: string;
}

/** A function that is running: its job, and its position in `functionRules`. */
export interface Running {
  readonly id: number;
  readonly position: number;
}

/** `overrides` are the RuleOverrides that the server has accepted from its cluster. They come before a job, if they have changed. */
export type ToProcess =
  { readonly overrides: readonly unknown[] } | { readonly job: Job } | { readonly result: ClusterResult };

export type FromProcess =
  | { readonly isReady: true }
  | { readonly call: ClusterCall }
  | { readonly id: number; readonly attempt: Attempt }
  | { readonly stray: string };

/** The server answers a call with a line that holds its `serial`, a space and a `ClusterResult`. */
export type BlockingMessage =
  { readonly serial: number; readonly call: ClusterCall } | { readonly running: Running | null };

/** The rules that run users' own code. */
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
