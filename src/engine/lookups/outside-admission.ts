// The lookups of `check`, `audit` and `judge`. They include the Namespaces, since no API server applies namespace selectors for them.

import { runsInAudit } from "../../rules/checks/rule.js";
import { labelsOfNamespace } from "../../rules/operators/other-objects.js";
import type { EnforcedRule, EnforcedValidator } from "../registry/enforced.js";
import type { Registry } from "../registry/registry.js";
import type { Write } from "../write.js";
import type { BoundLookup } from "./bound-lookup.js";
import { NAMESPACES, namespaceQuery } from "./own-namespace.js";

/** `canRun` tells which rules the command can run at all. */
export function lookupsOutsideAdmission(
  { kinds, overrideLookups }: Registry,
  canRun: (rule: EnforcedRule) => boolean = () => true,
): BoundLookup[] {
  const lookupsOf = ({ rules, lookups, scope }: EnforcedValidator): BoundLookup[] => {
    const running = rules.filter((rule) => rule.ceiling !== "off" && canRun(rule));
    const used = running.flatMap(({ rule }) => rule.checks.flatMap((check) => check.lookups));
    const selectsNamespaces = running.length > 0 && scope.namespaceLabels.length > 0;
    return [
      ...used.map((one) => lookups.get(one) as BoundLookup),
      ...(selectsNamespaces ? [NAMESPACES] : []),
    ];
  };
  return [...kinds.flatMap(({ validators }) => validators.flatMap(lookupsOf)), ...overrideLookups];
}

export function auditLookups(registry: Registry): BoundLookup[] {
  return lookupsOutsideAdmission(registry, ({ rule }) => runsInAudit(rule));
}

/** Adds the labels of the write's Namespace, if the caches have it. */
export function withNamespaceLabels(write: Write): Write {
  return { ...write, namespaceLabels: labelsOfNamespace(write.caches?.find(namespaceQuery(write)) ?? []) };
}
