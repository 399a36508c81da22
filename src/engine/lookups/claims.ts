import type { FieldError } from "../../k8s/field/error.js";
import { type Judging, judgingsOf } from "../judging.js";
import type { Write } from "../write.js";
import type { CacheQuery } from "./bound-lookup.js";
import type { WrittenObject } from "./write-lookups.js";

/** A value that must be unique, and that a write is about to take. */
export interface Claim {
  readonly rule: string;
  readonly failsClosed: boolean;
  readonly owner: WrittenObject;
  /** Finds the objects that have the value. */
  readonly query: CacheQuery;
  /** The objects of the owner's namespace may share the value. */
  readonly isShared: boolean;
  /** For a host: the query for the wildcard that covers it, or that it is, and that for the objects which overlap it. */
  readonly overlap: { readonly wildcard: CacheQuery; readonly rivals: CacheQuery } | undefined;
  /** The error, if another write gets there first. */
  readonly error: FieldError;
}

function claimsIn({ enforced, route, coverage, lookups }: Judging): Claim[] {
  const failsClosed = enforced.failurePolicy === "Fail";
  return route.rules.flatMap((one) =>
    one.rule.checks.flatMap(({ claim }) => {
      if (claim === undefined || lookups === undefined) return [];
      const keys = coverage
        .runsOf(one)
        .filter(({ mode }) => mode === "deny")
        .flatMap(({ frame, has }) =>
          [...claim.newKeys(frame)].filter(([, { path }]) => has?.(path) !== false),
        );
      return keys.flatMap(([key, error]): Claim[] => {
        const query = lookups.cacheQueryOf({ lookup: claim.lookup, key });
        if (query === undefined) return [];
        const found = claim.overlapOf?.(key);
        const overlap = found && {
          wildcard: { ...query, key: found.wildcard },
          rivals: lookups.cacheQueryOf(found.rivals) as CacheQuery,
        };
        const isShared = claim.isShared === true;
        return [{ rule: one.id, failsClosed, owner: lookups.written, query, isShared, overlap, error }];
      });
    }),
  );
}

/** What an allowed write must claim. A rule that does not deny claims nothing. */
export function claimsOf(write: Write): Claim[] {
  return judgingsOf(write).flatMap(claimsIn);
}
