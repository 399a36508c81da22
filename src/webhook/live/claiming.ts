// Takes the unique values of a write before it is allowed. docs/reference/lookups.md says what that promises.
import { setTimeout as sleep } from "node:timers/promises";
import { describeObject } from "../../engine/lookups/write-lookups.js";
import type { ClaimRequest, LostClaim, WantedClaim } from "./cluster-judge.js";
import type { Fetch } from "./confirmations.js";
import { type Lease, type Leases, leaseName } from "./leases.js";
import type { WatchedCache } from "./watched-cache.js";

/** An API server gives up on a write after 34 s, so one that was allowed this long ago will never be stored. */
export const IN_FLIGHT_SECONDS = 45;
/** The pauses between tries for a value that another write has claimed. That write is usually stored or over by the last. */
const WAITS_MS: readonly number[] = [10, 30, 60, 150, 250, 500];

export interface Claiming {
  readonly leases: Leases;
  readonly caches: ReadonlyMap<string, WatchedCache>;
  readonly fetch: Fetch;
  readonly signal: AbortSignal;
  /** The id of this write, from `writeId`. */
  readonly write: string;
  readonly isDryRun: boolean;
}

/** `taken` is a Lease that can be given up if another value is lost. `refusal` says who has the value. */
interface Outcome {
  readonly taken?: Lease | undefined;
  readonly refusal?: string;
  /** A later try may get the value. */
  readonly mayChange?: boolean;
}

const OVERTAKEN: Outcome = { refusal: "other writes are claiming it too", mayChange: true };

async function contest(lease: Lease, claim: WantedClaim, claiming: Claiming): Promise<Outcome> {
  const { leases, fetch, signal, write, isDryRun } = claiming;
  const { owner, query } = claim;
  const { holder } = lease;
  // The API server stores one object of a name, so two writes of that name cannot both hold the value.
  const isOwn = holder.name === owner.name && holder.namespace === owner.namespace;
  if (!isOwn) {
    const ofHolder = { ...query, namespace: holder.namespace || undefined, name: holder.name };
    const [stored] = (await fetch(ofHolder)).find(ofHolder);
    const rival = describeObject(owner.kind, holder);
    if (stored !== undefined) return { refusal: `found ${rival}` };
    if (!lease.isStored && !(lease.ageSeconds > IN_FLIGHT_SECONDS))
      return {
        refusal: `a write of ${rival} has claimed it; if that write failed, it is free within a minute`,
        mayChange: true,
      };
  }
  // An API server first tries a patch on its cached, possibly outdated, object. If a write with the same id is already
  // stored, this one is such a try and will fail, so it must not mark the claim as in flight again.
  if (isDryRun || (isOwn && lease.isStored && lease.write === write)) return {};
  const taken = await leases.takeOver(lease, { holder: owner, write }, signal);
  // An earlier write of the same name may still be on its way, and needs the claim to stay.
  return taken === undefined ? OVERTAKEN : { taken: isOwn ? undefined : taken };
}

async function tryOnce(
  name: string,
  claim: WantedClaim,
  claiming: Claiming,
  expectsRival: boolean,
): Promise<Outcome> {
  const { leases, signal, write, isDryRun } = claiming;
  const lease = expectsRival || isDryRun ? await leases.get(name, signal) : undefined;
  if (lease !== undefined) return contest(lease, claim, claiming);
  if (isDryRun) return {};
  const taken = await leases.create(name, { holder: claim.owner, write }, signal);
  if (taken !== undefined) return { taken };
  return expectsRival ? OVERTAKEN : tryOnce(name, claim, claiming, true);
}

async function take(name: string, claim: WantedClaim, claiming: Claiming): Promise<Outcome> {
  let outcome = await tryOnce(name, claim, claiming, false);
  for (const waitMs of WAITS_MS) {
    if (!outcome.mayChange) break;
    await sleep(waitMs);
    outcome = await tryOnce(name, claim, claiming, true);
  }
  return outcome;
}

/** All writes claim in the same order, so that of two writes which want the same values, one gets them all. */
function byLeaseName(claims: readonly WantedClaim[], caches: Claiming["caches"]): [string, WantedClaim][] {
  const named = claims.map((claim): [string, WantedClaim] => {
    const { plan } = caches.get(claim.query.target.id) as WatchedCache;
    return [leaseName(plan.claimOf(plan.keyOf(claim.query)) as string), claim];
  });
  return [...new Map(named)].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** A write that is refused gives back what it took. */
export async function claimAll(
  { claims, failsClosed }: ClaimRequest,
  claiming: Claiming,
): Promise<LostClaim | undefined> {
  const taken: Lease[] = [];
  // The deletes are not waited for. A Lease that stays behind expires like any other.
  const giveBack = (): void => void Promise.allSettled(taken.map((lease) => claiming.leases.delete(lease)));
  try {
    for (const [name, claim] of byLeaseName(claims, claiming.caches)) {
      const outcome = await take(name, claim, claiming);
      if (outcome.taken) taken.push(outcome.taken);
      if (outcome.refusal === undefined) continue;
      giveBack();
      return { at: claims.indexOf(claim), refusal: outcome.refusal };
    }
    return undefined;
  } catch (error) {
    if (failsClosed) giveBack();
    throw error;
  }
}
