import type { JsonPath } from "../../base/json/values.js";
import type { Path } from "../field/path.js";
import type { Threat } from "../witness/threat.js";

export const SEVERITIES = ["breaking", "review", "safe"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What a change does to an object that is stored already. */
export interface Effect {
  readonly name: "unaffected" | "forgiven" | "stuck" | "pruned" | "apply-fails" | "defaulted" | "deleted";
  readonly text: string;
}

export const UNAFFECTED: Effect = { name: "unaffected", text: "is unaffected" };

export const DELETED: Effect = { name: "deleted", text: "is deleted if the CRD is" };

/** One thing that differs between two CRDs, before any witness has been looked for. */
export interface Difference {
  /** A keyword, such as `maximum`, or a word such as `field`. With `from` and `to`, it identifies the change. */
  readonly what: string;
  readonly from?: unknown;
  readonly to?: unknown;
  readonly message: string;
  readonly field?: Path;
  /** The path in the new CRD's document. What is gone is shown at its nearest parent. */
  readonly at: JsonPath;
  /** These two hold if there is no threat. */
  readonly severity: Severity;
  readonly stored?: Effect;
  /** The ways in which it may refuse an object. A witness for one makes it breaking, and it is never safe with any. */
  readonly threats?: readonly Threat[];
}
