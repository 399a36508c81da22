import { messageOf } from "../base/text/printing.js";
import { errorBody, errorDetail, type FieldError } from "../k8s/field/error.js";
import type { Path } from "../k8s/field/path.js";
import type { CacheQuery } from "./lookups/bound-lookup.js";

/** The outcomes that are counted. */
export const OUTCOMES = ["denied", "warned", "audited", "forgiven", "error"] as const;

export type Outcome = (typeof OUTCOMES)[number];

/** A violation, or the failure of a rule, with what becomes of it. */
export interface Finding {
  readonly rule: string;
  readonly error: FieldError;
  /** What an override excuses is `skipped`. It is not reported, and serves to name that override. */
  readonly outcome: Outcome | "skipped";
  readonly denies: boolean;
  /** The requester is not told of it. */
  readonly isSilent?: boolean | undefined;
  /** The names of the overrides that changed what becomes of it. */
  readonly overrides?: readonly string[] | undefined;
  /** What the rule threw, when the outcome is `error`. */
  readonly thrown?: unknown;
  /** The violation is forgiven in a workload, but will not be in the Pods that are made of it. */
  readonly podsAreDenied?: boolean | undefined;
  /** The queries whose answers it rests on. */
  readonly queries?: readonly CacheQuery[] | undefined;
}

/** For a rule that could not give a verdict. */
export function failureOf(rule: string, path: Path, thrown: unknown, denies: boolean): Finding {
  const error = { reason: "InternalError", path, detail: `the rule failed: ${messageOf(thrown)}` } as const;
  return { rule, error, outcome: "error", denies, thrown };
}

/** What a finding says, without its field and rule id. With `room`, no value in it is longer than that. */
export function findingMessage({ error, outcome, podsAreDenied }: Finding, room?: number): string {
  if (outcome === "forgiven")
    return `unchanged, so allowed${podsAreDenied ? ", but its new Pods will be refused" : ""}: ${errorBody(error, room)}`;
  // "Forbidden" would misdescribe a write that goes through.
  const isBare =
    (outcome === "warned" || outcome === "audited") && error.value === undefined && error.detail !== "";
  return isBare ? errorDetail(error, room) : errorBody(error, room);
}
