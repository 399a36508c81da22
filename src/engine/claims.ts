import type { FieldError } from "../k8s/field/error.js";
import type { Self } from "./lookups/consultation.js";
import type { Reading } from "./lookups/need.js";
import type { Kind } from "./registry/registry.js";
import { runsOf, selfOf } from "./run.js";
import type { Write } from "./write.js";

/** A value that must be unique, and that a write is about to take. */
export interface Claim {
  readonly rule: string;
  readonly failsClosed: boolean;
  readonly owner: Self;
  /** Finds the objects that have the value. */
  readonly reading: Reading;
  /** The error, if someone else gets there first. */
  readonly error: FieldError;
}

/** What an allowed write must claim. A rule that only warns claims nothing. */
export function claimsOf(kind: Kind, version: string, write: Write): Claim[] {
  return runsOf(kind, version, write).flatMap(({ enforced, route, frame, consultation }) => {
    const [owner, failsClosed] = [selfOf(enforced, write), enforced.failurePolicy === "Fail"];
    return route.rules.flatMap(({ id, rule, mode }) =>
      rule.checks.flatMap(({ claim }) => {
        if (claim === undefined || mode !== "deny") return [];
        return [...claim.newValues(frame)].flatMap(([key, error]): Claim[] => {
          const reading = consultation?.readingOf({ lookup: claim.lookup, key });
          return reading ? [{ rule: id, failsClosed, owner, reading, error }] : [];
        });
      }),
    );
  });
}
