// Whether a claim of someone else still stands in a write's way.
import type { CacheQuery } from "../../engine/lookups/bound-lookup.js";
import { describeObject } from "../../engine/lookups/write-lookups.js";
import type { WantedClaim } from "./cluster-judge.js";
import type { Fetch } from "./confirmations.js";
import { type Lease, type Leases, SEVERAL_WRITES } from "./leases.js";

/** An API server gives up on a write after 34 s, so one that was allowed this long ago will never be stored. */
export const IN_FLIGHT_SECONDS = 45;

export interface Refused {
  /** Who has the value. */
  readonly refusal: string;
  /** A later try may get the value. */
  readonly mayChange?: boolean;
}

/** `query` finds the objects that have what the Lease is for. */
export async function refusalBy(
  { holder, write, isStored, ageSeconds }: Lease,
  { owner, query }: Pick<WantedClaim, "owner"> & { readonly query: CacheQuery },
  fetch: Fetch,
): Promise<Refused | undefined> {
  const name = write === SEVERAL_WRITES ? undefined : holder.name;
  const ofHolder = { ...query, namespace: holder.namespace || undefined, name };
  for (const stored of (await fetch(ofHolder)).find(ofHolder))
    if (stored.namespace === holder.namespace)
      return { refusal: `found ${describeObject(owner.kind, stored)}` };
  if (isStored || ageSeconds > IN_FLIGHT_SECONDS) return undefined;
  return {
    refusal: `a write of ${describeObject(owner.kind, holder)} has claimed it; if that write failed, it is free within a minute`,
    mayChange: true,
  };
}

async function* overlappingLeases(
  leases: Leases,
  wildcard: string,
  isWildcard: boolean,
): AsyncGenerator<Lease> {
  if (isWildcard) for await (const page of leases.pages(wildcard)) yield* page;
  else yield* [(await leases.get(wildcard)) ?? []].flat();
}

/**
 * A host and the wildcard over it have a Lease each. Each write takes its own and then looks for the other,
 * so of two simultaneous ones at least one sees its rival.
 */
export async function refusalByOverlap(
  {
    name,
    wildcard,
    claim,
  }: { readonly name: string; readonly wildcard: string | undefined; readonly claim: WantedClaim },
  { leases, fetch }: { readonly leases: Leases; readonly fetch: Fetch },
): Promise<Refused | undefined> {
  const { owner, overlap } = claim;
  if (wildcard === undefined || overlap === undefined) return undefined;
  for await (const lease of overlappingLeases(leases, wildcard, name === wildcard)) {
    if (lease.holder.namespace === owner.namespace) continue;
    const refused = await refusalBy(lease, { owner, query: overlap.rivals }, fetch);
    if (refused) return refused;
  }
  return undefined;
}
