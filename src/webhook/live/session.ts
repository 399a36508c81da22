// Judges a write with the help of a cluster. Only plain data crosses a `Session`, so it may be in another thread.

import { textAt } from "../../base/json/values.js";
import type { ClusterJudge } from "../../engine/admission/decide.js";
import { Tally } from "../../engine/admission/tally.js";
import { type Claim, claimsOf } from "../../engine/claims.js";
import { evaluate } from "../../engine/evaluate.js";
import { type Finding, failureOf } from "../../engine/finding.js";
import type { KnownObjects } from "../../engine/lookups/known-objects.js";
import type { Reading } from "../../engine/lookups/need.js";
import type { Kind } from "../../engine/registry/registry.js";
import type { Write } from "../../engine/write.js";
import { Doubts, Unanswered } from "./doubts.js";

/** They are claimed one after another, within the time of one review. */
export const MAX_CLAIMS = 100;

export type Wanted = Pick<Claim, "owner" | "reading">;

export interface ClaimOrder {
  readonly claims: readonly Wanted[];
  readonly uid: string;
  /** For an update. */
  readonly replacedVersion: string;
  /** A dry run gets the same verdict, and changes nothing. */
  readonly isDryRun: boolean;
  readonly failsClosed: boolean;
}

/** A claim, by its position, that someone else holds. */
export interface Loss {
  readonly at: number;
  readonly refusal: string;
}

/** The cluster, for one review. Its `find` throws `Unanswered` where the API server was needed and did not answer. */
export interface Session extends KnownObjects {
  isConfirmed(reading: Reading): boolean;
  /** Asks the API server about the most pressing doubts. Gives false if there are none. */
  confirm(ofDenials: readonly Reading[], ofWarnings: readonly Reading[]): Promise<boolean>;
  claim(order: ClaimOrder): Promise<Loss | undefined>;
  end(): void;
}

/**
 * Judges from the caches, asks the API server about whatever a denial or a warning rests on, and judges again.
 * It ends, since each round turns at least one doubt into an answer or into an error that stops its rule.
 */
async function confirmedTally(session: Session, kind: Kind, version: string, write: Write): Promise<Tally> {
  const [tally, ofDenials, ofWarnings, unanswered] = [
    new Tally(),
    new Doubts(),
    new Doubts(),
    [] as Finding[],
  ];
  tally.isComplete = evaluate(kind, version, write, (finding) => {
    if (finding.thrown instanceof Unanswered) return void unanswered.push(finding);
    tally.add(finding);
    const doubts = finding.denies ? ofDenials : ofWarnings;
    // What is forgiven is allowed either way, and must not cost a call on every update.
    if (finding.outcome === "forgiven" || doubts.isFull) return;
    for (const reading of finding.grounds ?? []) if (!session.isConfirmed(reading)) doubts.add(reading);
  });
  if (await session.confirm(ofDenials.readings, ofWarnings.readings))
    return confirmedTally(session, kind, version, write);
  // Beside a denial that is certain, a failed call would only turn a clear answer into an internal error.
  if (tally.denials.total === 0) for (const finding of unanswered) tally.add(finding);
  return tally;
}

async function claimFinding(
  session: Session,
  claims: readonly Claim[],
  { object, old }: Write,
  isDryRun: boolean,
): Promise<Finding | undefined> {
  const strictest = claims.find((one) => one.failsClosed) ?? (claims[0] as Claim);
  try {
    if (claims.length > MAX_CLAIMS)
      throw new Error(
        `one write can take at most ${MAX_CLAIMS} unique values: add the others in later updates`,
      );
    const loss = await session.claim({
      claims: claims.map(({ owner, reading }) => ({ owner, reading })),
      uid: textAt(object, ["metadata", "uid"]),
      replacedVersion: textAt(old, ["metadata", "resourceVersion"]),
      isDryRun,
      failsClosed: strictest.failsClosed,
    });
    if (loss === undefined) return undefined;
    const { rule, error } = claims[loss.at] as Claim;
    return {
      rule,
      error: { ...error, detail: `${error.detail} (${loss.refusal})` },
      outcome: "denied",
      denies: true,
    };
  } catch (thrown) {
    return failureOf(strictest.rule, strictest.error.path, thrown, strictest.failsClosed);
  }
}

/** `open` starts the session of one review. */
export function clusterJudge(open: () => Session): ClusterJudge {
  return async (kind, version, given, isDryRun) => {
    const session = open();
    const write = { ...given, others: session };
    try {
      const tally = await confirmedTally(session, kind, version, write);
      const needsClaims = tally.denials.total === 0 && kind.needs.some(({ isClaimed }) => isClaimed);
      const claims = needsClaims ? claimsOf(kind, version, { ...write, effort: undefined }) : [];
      const finding = claims.length > 0 ? await claimFinding(session, claims, write, isDryRun) : undefined;
      if (finding !== undefined) tally.add(finding);
      return tally;
    } finally {
      session.end();
    }
  };
}
