// Judges a write whose rules have lookups: evaluate, confirm, evaluate again, and claim.
import { textAt } from "../../base/json/values.js";
import type { ClusterJudge } from "../../engine/admission/decide.js";
import { Tally } from "../../engine/admission/tally.js";
import { evaluate } from "../../engine/evaluate.js";
import { type Finding, failureOf } from "../../engine/finding.js";
import type { CacheQuery } from "../../engine/lookups/bound-lookup.js";
import type { Caches } from "../../engine/lookups/caches.js";
import { type Claim, claimsOf } from "../../engine/lookups/claims.js";
import { namespaceOf, type Write } from "../../engine/write.js";
import type { Budget } from "../../rules/js/budget.js";
import { ConfirmationError, QueriesToConfirm } from "./confirmations.js";

/** Each is a call to the API server, within the time of one review. */
export const MAX_CLAIMS = 100;

export type WantedClaim = Pick<Claim, "owner" | "query" | "isShared" | "overlap">;

/** All the claims of one write. */
export interface ClaimRequest {
  readonly claims: readonly WantedClaim[];
  readonly uid: string;
  /** For an update, the resourceVersion of the old object. */
  readonly replacedVersion: string;
  /** A dry run gets the same verdict, and changes nothing. */
  readonly isDryRun: boolean;
  readonly failsClosed: boolean;
}

/** A claim that another object or write holds. */
export interface LostClaim {
  /** Its position in the request. */
  readonly at: number;
  readonly refusal: string;
}

/**
 * The cluster, as one review uses it. Only plain data crosses this interface, so the review may be in another process.
 * `find` throws a `ConfirmationError` where the API server was needed and did not answer.
 */
export interface ReviewCluster extends Caches {
  isConfirmed(query: CacheQuery): boolean;
  /** Asks the API server about the most urgent of the queries. Gives false if there is nothing to ask. */
  confirm(ofDenials: readonly CacheQuery[], ofWarnings: readonly CacheQuery[]): false | Promise<boolean>;
  claim(request: ClaimRequest): Promise<LostClaim | undefined>;
  /** Aborts the calls that are still running. */
  end(): void;
}

/**
 * Judges from the caches, confirms the queries behind each denial and warning, and judges again.
 * This ends, since each round turns at least one query into an answer, or into an error that stops its rule.
 */
function confirmedTally(cluster: ReviewCluster, write: Write, budget: Budget): Tally | Promise<Tally> {
  const [tally, ofDenials, ofWarnings] = [new Tally(), new QueriesToConfirm(), new QueriesToConfirm()];
  const unconfirmed: Finding[] = [];
  tally.isComplete = evaluate(write, budget, (finding) => {
    if (finding.thrown instanceof ConfirmationError) return void unconfirmed.push(finding);
    tally.add(finding);
    const toConfirm = finding.denies ? ofDenials : ofWarnings;
    // What is forgiven or silent is allowed either way, and must not cost a call on every update.
    if (finding.outcome === "forgiven" || finding.isSilent || toConfirm.isFull) return;
    for (const query of finding.queries ?? []) if (!cluster.isConfirmed(query)) toConfirm.add(query);
  });
  function finish(hasAsked: boolean): Tally | Promise<Tally> {
    if (hasAsked) return confirmedTally(cluster, write, budget);
    // Beside a denial that is certain, a failed call would only turn a clear answer into an internal error.
    if (tally.denials.total === 0) for (const finding of unconfirmed) tally.add(finding);
    return tally;
  }
  const asking = cluster.confirm(ofDenials.queries, ofWarnings.queries);
  return asking ? asking.then(finish) : finish(false);
}

/** Gives the finding for a claim that is lost, or that could not be made. */
async function claim(cluster: ReviewCluster, write: Write, isDryRun: boolean): Promise<Finding | undefined> {
  const claims = claimsOf(write);
  const strictest = claims.find((one) => one.failsClosed) ?? claims[0];
  if (strictest === undefined) return undefined;
  try {
    if (claims.length > MAX_CLAIMS)
      throw new Error(
        `one write can take at most ${MAX_CLAIMS} unique values: add the others in later updates`,
      );
    const lost = await cluster.claim({
      claims: claims.map(({ owner, query, isShared, overlap }) => ({ owner, query, isShared, overlap })),
      uid: textAt(write.object, ["metadata", "uid"]),
      replacedVersion: textAt(write.old, ["metadata", "resourceVersion"]),
      isDryRun,
      failsClosed: strictest.failsClosed,
    });
    if (lost === undefined) return undefined;
    const { rule, error } = claims[lost.at] as Claim;
    return {
      rule,
      error: { ...error, detail: `${error.detail} (${lost.refusal})` },
      outcome: "denied",
      denies: true,
    };
  } catch (thrown) {
    return failureOf(strictest.rule, strictest.error.path, thrown, strictest.failsClosed);
  }
}

/** Whose share of the calls to the API server a write uses: its namespace's, or else its requester's. */
const tenantOf = (write: Write): string => namespaceOf(write) || `user ${write.user?.username}`;

const mustClaim = ({ kind }: Write, { denials }: Tally): boolean =>
  denials.total === 0 && kind.lookups.some(({ isClaimed }) => isClaimed);

async function withClaims(
  cluster: ReviewCluster,
  write: Write,
  pending: Tally | Promise<Tally>,
  isDryRun: boolean,
): Promise<Tally> {
  try {
    const tally = await pending;
    const finding = mustClaim(write, tally) ? await claim(cluster, write, isDryRun) : undefined;
    if (finding !== undefined) tally.add(finding);
    return tally;
  } finally {
    cluster.end();
  }
}

/** `open` is called once for each review. One that needs no call to the API server is answered at once, and so stays in its batch. */
export function clusterJudge(open: (tenant: string) => ReviewCluster): ClusterJudge {
  return (given, budget, isDryRun) => {
    const cluster = open(tenantOf(given));
    const write = { ...given, caches: cluster };
    const tally = confirmedTally(cluster, write, budget);
    return tally instanceof Promise || mustClaim(write, tally)
      ? withClaims(cluster, write, tally, isDryRun)
      : tally;
  };
}
