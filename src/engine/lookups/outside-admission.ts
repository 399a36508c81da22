// The lookups of `check`, `audit` and `judge`. They include the Namespaces, since no API server applies namespace selectors for them.
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { scopeOf } from "../../k8s/scope/scope.js";
import { runsInAudit } from "../../rules/checks/rule.js";
import { labelsOfNamespace, OWN_NAMESPACE } from "../../rules/operators/other-objects.js";
import type { EnforcedRule, EnforcedValidator } from "../registry/enforced.js";
import type { Registry } from "../registry/registry.js";
import { namespaceOf, type Write } from "../write.js";
import { type BoundLookup, bindLookup, type CacheTarget } from "./bound-lookup.js";

const NAMESPACE = OWN_NAMESPACE.kind as KindName;
const NAMESPACES: BoundLookup = bindLookup(OWN_NAMESPACE, NAMESPACE, scopeOf(NAMESPACE, {}));

/** `canRun` tells which rules the command can run at all. */
export function lookupsOutsideAdmission(
  { kinds }: Registry,
  canRun: (rule: EnforcedRule) => boolean = () => true,
): BoundLookup[] {
  const lookupsOf = ({ rules, lookups, scope }: EnforcedValidator): BoundLookup[] => {
    const running = rules.filter((rule) => rule.mode !== "off" && canRun(rule));
    const used = running.flatMap(({ rule }) => rule.checks.flatMap((check) => check.lookups));
    const selectsNamespaces = running.length > 0 && scope.namespaceLabels.length > 0;
    return [
      ...used.map((one) => lookups.get(one) as BoundLookup),
      ...(selectsNamespaces ? [NAMESPACES] : []),
    ];
  };
  return kinds.flatMap(({ validators }) => validators.flatMap(lookupsOf));
}

export function auditLookups(registry: Registry): BoundLookup[] {
  return lookupsOutsideAdmission(registry, ({ rule }) => runsInAudit(rule));
}

/** Adds the labels of the write's Namespace, if the caches have it. */
export function withNamespaceLabels(write: Write): Write {
  const target = NAMESPACES.targets[0] as CacheTarget;
  const query = {
    lookup: NAMESPACES,
    target,
    namespace: undefined,
    name: namespaceOf(write),
    key: undefined,
  };
  return { ...write, namespaceLabels: labelsOfNamespace(write.caches?.find(query) ?? []) };
}
