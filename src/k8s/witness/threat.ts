import type { JsonObject } from "../../base/json/values.js";
import { listAt, textAt } from "../../base/json/values.js";
import { readsOldSelf } from "../cel/old-self.js";
import type { Definition, Version } from "../crd/definition.js";
import { CEL_RULES } from "../structural/keywords.js";
import type { SchemaNode } from "../structural/nodes.js";
import type { Hints } from "./hints.js";

/** Keywords of the new CRD that may refuse a value which the old CRD accepts. */
export interface Threat {
  readonly old: SchemaNode;
  readonly now: SchemaNode;
  readonly demands: JsonObject;
  readonly hints?: Hints;
  /** Values to try first. */
  readonly values?: readonly unknown[];
}

export const isAboutChange = ({ demands }: Threat): boolean =>
  listAt(demands, [CEL_RULES]).some((entry) => readsOldSelf(textAt(entry, ["rule"])));

/** A create, or with `from` an update of that stored object. */
export interface Write {
  readonly object: JsonObject;
  readonly from?: JsonObject | undefined;
  readonly subresource?: "status" | undefined;
}

/**
 * - `refused` is forgiven in a stored object while the value is unchanged, and `unforgivable` is not.
 * - `unknown` means that a CEL rule could not be run.
 */
export type Outcome = "passes" | "refused" | "unforgivable" | "unknown";

/** A value of the threat's field that the old schema of that field accepts, and the threat refuses. */
export interface Example {
  readonly value: unknown;
  /** For a rule about a change, the value before it. */
  readonly before?: unknown;
}

export interface Evidence extends Example {
  /** `undefined` if no whole object could be built around the value. */
  readonly write: Write | undefined;
  /** What the threat makes of an update that leaves the stored value alone. */
  readonly ifUnchanged?: Outcome;
}

export interface VersionPair {
  readonly old: readonly [Definition, Version];
  readonly now: readonly [Definition, Version];
}
