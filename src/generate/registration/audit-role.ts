import { auditLookups } from "../../engine/lookups/outside-admission.js";
import { NAMESPACES } from "../../engine/lookups/own-namespace.js";
import { OVERRIDES_PLAN } from "../../engine/overrides/stored.js";
import { judgesWrites } from "../../engine/registry/enforced.js";
import type { Registry } from "../../engine/registry/registry.js";
import { type ReportGroup, reportKind } from "../../k8s/report-groups.js";
import { LABELS } from "./matching.js";
import { RBAC_GROUP, readingRules } from "./rbac.js";

export interface AuditRights {
  readonly watch: boolean;
  readonly clusterOverrides: boolean;
}

/** One object is read as a list of one, so `get` is never needed. */
export function auditReadingRules(given: Registry, { watch, clusterOverrides }: AuditRights): object[] {
  // An override may turn on a rule that is off, and may select namespaces by their labels.
  const registry = given.with({ watchesOverrides: watch && clusterOverrides });
  const ofOverrides = clusterOverrides ? [...NAMESPACES.targets, OVERRIDES_PLAN.target] : [];
  const audited = registry.kinds.filter(({ validators }) => validators.some(judgesWrites));
  const others = auditLookups(registry).flatMap(({ targets }) => targets);
  return readingRules(
    [...audited.map((kind) => ({ kind })), ...others, ...ofOverrides],
    watch ? ["list", "watch"] : ["list"],
  );
}

export function reportsRule(group: ReportGroup, { watch }: Pick<AuditRights, "watch">): object {
  return {
    apiGroups: [group],
    resources: [reportKind(group, "Namespaced").resource, reportKind(group, "Cluster").resource],
    verbs: ["list", ...(watch ? ["watch"] : []), "create", "update", "delete"],
  };
}

/** The ClusterRole with the rights that `fieldgate audit` needs, and no others. */
export function auditRole(registry: Registry, rights: AuditRights, reports: ReportGroup | undefined): object {
  return {
    apiVersion: `${RBAC_GROUP}/v1`,
    kind: "ClusterRole",
    metadata: { name: "fieldgate-audit", labels: LABELS },
    rules: [...auditReadingRules(registry, rights), ...(reports ? [reportsRule(reports, rights)] : [])],
  };
}
