// Finds the rules that are loaded and cannot run.
import type { BoundLookup } from "../../engine/lookups/bound-lookup.js";
import type { EnforcedRule, EnforcedValidator } from "../../engine/registry/enforced.js";
import type { Kind } from "../../engine/registry/registry.js";
import { mismatchOf, type ServedResource } from "../../k8s/cluster/discovery.js";
import { unregisteredRequests } from "./unregistered.js";

export const REASONS = ["unregistered", "version-not-served", "misnamed", "lookup-failing"] as const;

export interface Unenforced {
  readonly reason: (typeof REASONS)[number];
  readonly rules: readonly string[];
  readonly detail: string;
  /** The requests that the registration lacks. */
  readonly requests?: readonly string[];
}

/** What a server knows of its cluster. */
export interface ClusterView {
  /** Those of its registration. `undefined` until that has been read. */
  readonly webhooks: readonly unknown[] | undefined;
  /** By group. */
  readonly served: ReadonlyMap<string, readonly ServedResource[]>;
  whyFailing(lookup: BoundLookup): string | undefined;
}

const idsInForce = (rules: readonly EnforcedRule[]): string[] =>
  rules.filter(({ ceiling }) => ceiling !== "off").map(({ id }) => id);

function* unenforcedIn(kind: Kind, enforced: EnforcedValidator, view: ClusterView): Generator<Unenforced> {
  const [{ rules, routes, lookups, scope }, ofGroup] = [enforced, view.served.get(kind.group) ?? []];
  const mismatch = mismatchOf({ ...kind, versions: scope.versions }, ofGroup);
  if (mismatch) yield { reason: mismatch.reason, rules: idsInForce(rules), detail: mismatch.text };

  const subject = { kind, enforced, served: ofGroup.filter(({ resource }) => resource === kind.resource) };
  for (const route of routes) {
    const requests = view.webhooks ? unregisteredRequests(route, subject, view.webhooks) : [];
    const detail = `the registration does not send every ${requests.join(" and ")}`;
    if (requests.length > 0)
      yield { reason: "unregistered", rules: idsInForce(route.rules), detail, requests };
  }

  for (const [lookup, bound] of lookups) {
    const detail = view.whyFailing(bound);
    const reading = rules.filter(({ rule }) => rule.checks.some((check) => check.lookups.includes(lookup)));
    if (detail !== undefined) yield { reason: "lookup-failing", rules: idsInForce(reading), detail };
  }
}

export function unenforcedOf(kind: Kind, view: ClusterView): Unenforced[] {
  return kind.validators
    .flatMap((one) => [...unenforcedIn(kind, one, view)])
    .filter(({ rules }) => rules.length > 0);
}
