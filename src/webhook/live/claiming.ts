// Takes the unique values of a write before it is allowed. docs/reference/lookups.md says what that promises.
import { setTimeout as sleep } from "node:timers/promises";
import { distinctBy } from "../../base/distinct.js";
import type { CacheQuery } from "../../engine/lookups/bound-lookup.js";
import type { WatchedCache } from "../../engine/lookups/watched-cache.js";
import type { ClaimRequest, LostClaim, WantedClaim } from "./cluster-judge.js";
import type { Fetch } from "./confirmations.js";
import { type Lease, type Leases, leaseName, SEVERAL_WRITES } from "./leases.js";
import { type Refused, refusalBy, refusalByOverlap } from "./rivals.js";

/** The pauses between tries for a value that another write has claimed. That write is usually stored or over by the last. */
const WAITS_MS: readonly number[] = [10, 30, 60, 150, 250, 500];

export interface Claiming {
  readonly leases: Leases;
  readonly caches: ReadonlyMap<string, WatchedCache>;
  readonly fetch: Fetch;
  /** The id of this write, from `writeId`. */
  readonly write: string;
  readonly isDryRun: boolean;
}

/** How far a write has got with one of its values. With none of the members, the value is its own. */
interface Outcome extends Partial<Refused> {
  /** A Lease that can be given back if another value is lost. */
  readonly taken?: Lease;
  /** An earlier write of the same owner has the claim. Renewing it cannot be undone, so that comes last. */
  readonly toRenew?: Lease;
}

interface Value {
  /** The name of its Lease. */
  readonly name: string;
  /** For a host: the name of the Lease of the wildcard that covers it, or that it is. */
  readonly wildcard: string | undefined;
  readonly claim: WantedClaim;
  outcome?: Outcome | undefined;
}

const OVERTAKEN: Outcome = { refusal: "other writes are claiming it too", mayChange: true };

const isHeld = ({ outcome }: Value): boolean => outcome !== undefined && !outcome.refusal && !outcome.toRenew;

/** The API server stores one object of a name, so two writes of that name cannot both hold the value. */
function isOwn({ holder }: Lease, { owner, isShared }: WantedClaim): boolean {
  return holder.namespace === owner.namespace && (isShared || holder.name === owner.name);
}

async function contest(lease: Lease, claim: WantedClaim, claiming: Claiming): Promise<Outcome> {
  const [{ leases, fetch, write, isDryRun }, { owner }] = [claiming, claim];
  const refused = await refusalBy(lease, claim, fetch);
  if (refused || isDryRun) return refused ?? {};
  const taken = await leases.takeOver(lease, { holder: owner, write });
  return taken === undefined ? OVERTAKEN : { taken };
}

async function take({ name, wildcard, claim, outcome }: Value, claiming: Claiming): Promise<Outcome> {
  const { leases, write, isDryRun } = claiming;
  const create = (): Promise<Lease | undefined> =>
    leases.create(name, { holder: claim.owner, write }, wildcard === name ? undefined : wildcard);
  // Most values are free, so the first try does not look before it creates.
  const created = outcome === undefined && !isDryRun ? await create() : undefined;
  if (created !== undefined) return { taken: created };
  const lease = await leases.get(name);
  if (lease === undefined) {
    if (isDryRun) return {};
    const taken = await create();
    return taken === undefined ? OVERTAKEN : { taken };
  }
  if (!isOwn(lease, claim)) return contest(lease, claim, claiming);
  // An API server first tries a patch on its cached, possibly outdated, object. If a write with the same id is already
  // stored, this one is such a try and will fail, so it must not mark the claim as in flight again.
  return isDryRun || (lease.isStored && lease.write === write) ? {} : { toRenew: lease };
}

async function renew(lease: Lease, claim: WantedClaim, { leases, write }: Claiming): Promise<Outcome> {
  const isOfName = ({ holder }: Lease): boolean => holder.name === claim.owner.name;
  const isAlone = isOfName(lease) && lease.write !== SEVERAL_WRITES;
  if (await leases.takeOver(lease, { holder: claim.owner, write: isAlone ? write : SEVERAL_WRITES }))
    return {};
  // If another write of the same owner has renewed the claim just now, that serves this one too.
  const now = await leases.get(lease.name);
  const serves =
    now?.uid === lease.uid && isOwn(now, claim) && (isOfName(now) || now.write === SEVERAL_WRITES);
  return serves && !now.isStored ? {} : OVERTAKEN;
}

/** Takes a step for all the values at once, and gives the first that is refused. It waits for every call, so that none is lost. */
async function advance(
  values: readonly Value[],
  step: (value: Value) => Promise<Outcome>,
): Promise<Value | undefined> {
  const steps = values.map(async (value) => {
    value.outcome = await step(value);
  });
  await Promise.allSettled(steps);
  const refused = values.filter(({ outcome }) => outcome?.refusal);
  const lost = refused.find(({ outcome }) => !outcome?.mayChange);
  if (lost === undefined) await Promise.all(steps);
  return lost ?? refused[0];
}

async function takeAll(values: readonly Value[], claiming: Claiming): Promise<Value | undefined> {
  return (
    (await advance(values, (value) => take(value, claiming))) ??
    advance(
      values.filter(({ outcome }) => outcome?.toRenew),
      ({ outcome, claim }) => renew(outcome?.toRenew as Lease, claim, claiming),
    )
  );
}

/** The first value goes alone, so that writes which want the same values do not each take a part of them. */
async function takeTheRest(values: readonly Value[], claiming: Claiming): Promise<Value | undefined> {
  const open = values.filter((value) => !isHeld(value));
  return (
    (await takeAll(open.slice(0, 1), claiming)) ??
    (await takeAll(open.slice(1), claiming)) ??
    // Copies, since these values keep the Leases that they have taken.
    advance(
      values.map((value) => ({ ...value })),
      async (value) => (await refusalByOverlap(value, claiming)) ?? {},
    )
  );
}

/** All writes sort their values alike, and one that waits holds only earlier values. So no two wait for each other. */
function toGiveUp(values: readonly Value[], refused: Value): Value[] {
  // A wildcard keeps its Lease, so that it wins against a host that has seen it and steps back.
  return values.slice(
    values.findIndex(({ name }) => name === refused.name) + Number(refused.wildcard === refused.name),
  );
}

/** A Lease that stays behind expires like any other. */
async function giveBack(values: readonly Value[], { leases }: Claiming): Promise<void> {
  const deletes = values.flatMap((value) => {
    const taken = value.outcome?.taken;
    if (taken !== undefined) value.outcome = undefined;
    return taken === undefined ? [] : leases.delete(taken);
  });
  await Promise.allSettled(deletes);
}

function valuesOf(claims: readonly WantedClaim[], caches: Claiming["caches"]): Value[] {
  function nameOf(query: CacheQuery): string {
    const { plan } = caches.get(query.target.id) as WatchedCache;
    return leaseName(plan.claimOf(plan.keyOf(query)) as string);
  }
  const values = claims.map(
    (claim): Value => ({
      name: nameOf(claim.query),
      wildcard: claim.overlap && nameOf(claim.overlap.wildcard),
      claim,
    }),
  );
  return distinctBy(values, ({ name }) => name).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A write that is refused gives back what it took. */
export async function claimAll(
  { claims, failsClosed }: ClaimRequest,
  claiming: Claiming,
): Promise<LostClaim | undefined> {
  const values = valuesOf(claims, claiming.caches);
  try {
    let refused = await takeTheRest(values, claiming);
    for (const waitMs of WAITS_MS) {
      if (!refused?.outcome?.mayChange) break;
      await Promise.all([giveBack(toGiveUp(values, refused), claiming), sleep(waitMs)]);
      refused = await takeTheRest(values, claiming);
    }
    if (refused === undefined) return undefined;
    void giveBack(values, claiming);
    return { at: claims.indexOf(refused.claim), refusal: refused.outcome?.refusal as string };
  } catch (error) {
    if (failsClosed) void giveBack(values, claiming);
    throw error;
  }
}
