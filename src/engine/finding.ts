import { messageOf } from "../base/text/printing.js";
import type { FieldError } from "../k8s/field/error.js";
import type { Path } from "../k8s/field/path.js";
import type { Reading } from "./lookups/need.js";

export const OUTCOMES = ["denied", "warned", "forgiven", "error"] as const;

export type Outcome = (typeof OUTCOMES)[number];

export interface Finding {
  readonly rule: string;
  readonly error: FieldError;
  readonly outcome: Outcome;
  readonly denies: boolean;
  /** What the rule threw, when the outcome is `error`. */
  readonly thrown?: unknown;
  /** It is forgiven in a workload, but will not be in the Pods that are made of it. */
  readonly refusesPods?: boolean | undefined;
  /** What it takes for true of other objects. */
  readonly grounds?: readonly Reading[] | undefined;
}

export type OnFinding = (finding: Finding) => void;

/** For a rule that could not give a verdict. */
export function failureOf(rule: string, path: Path, thrown: unknown, denies: boolean): Finding {
  const error = { reason: "InternalError", path, detail: `the rule failed: ${messageOf(thrown)}` } as const;
  return { rule, error, outcome: "error", denies, thrown };
}
