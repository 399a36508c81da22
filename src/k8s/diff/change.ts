import { createHash } from "node:crypto";
import type { JsonPath } from "../../base/json/values.js";
import type { Path } from "../field/path.js";
import type { WitnessSearch } from "../witness/search.js";
import type { Write } from "../witness/threat.js";
import { isWatched } from "./dependents.js";
import { type Difference, type Effect, type Severity, UNAFFECTED } from "./difference.js";
import { effectOf } from "./effects.js";

export interface Change {
  /** The same for the same change to the same field, in any version. Users store it, so it must never be made differently. */
  readonly id: string;
  readonly severity: Severity;
  readonly crd: string;
  readonly version: string | undefined;
  readonly field: Path | undefined;
  readonly what: string;
  readonly from: unknown;
  readonly to: unknown;
  readonly message: string;
  readonly stored: Effect;
  /** The path in the new CRD's document, or in the old one's if the CRD is gone. */
  readonly at: JsonPath;
  /** A write that the old CRD accepts and the new one refuses. */
  readonly witness?: Write | undefined;
  /** The value in that write which is refused, and its field. */
  readonly refused?: { readonly field: Path; readonly value: unknown; readonly before: unknown };
}

export function changeOf(crd: string, version: string | undefined, difference: Difference): Change {
  const { what, from, to, field, message, at, severity, stored = UNAFFECTED } = difference;
  const byName = (_: string, value: unknown): unknown =>
    value?.constructor === Object ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : value;
  const digest = createHash("sha256").update(JSON.stringify([crd, field?.segments, what, from, to], byName));
  const id = `${what.replace(/^x-kubernetes-|[^\w-]/g, "")}-${digest.digest("hex").slice(0, 8)}`;
  return { id, severity, crd, version, field, what, from, to, message, stored, at };
}

/** Decides a change that may refuse an object, by looking for a witness. */
export function settled(change: Change, { threats = [], stored }: Difference, search: WitnessSearch): Change {
  const open = threats.filter((threat) => !search.isHarmless(threat));
  const [first] = open;
  if (first === undefined) return change;
  let isCertain = change.severity === "breaking";
  for (const threat of open) {
    const evidence = search.find(threat);
    if (evidence?.write) {
      const refused = { field: threat.old.field, value: evidence.value, before: evidence.before };
      const effect = stored?.name === "pruned" ? stored : effectOf(threat, evidence);
      return { ...change, severity: "breaking", stored: effect, witness: evidence.write, refused };
    }
    // The field's own schema accepts the value, and nothing around it could refuse it.
    isCertain ||= evidence !== undefined && !isWatched(threat.old);
  }
  const message = isCertain ? change.message : `${change.message}; no object was found that this refuses`;
  return {
    ...change,
    message,
    severity: isCertain ? "breaking" : "review",
    stored: stored ?? effectOf(first, undefined),
  };
}
