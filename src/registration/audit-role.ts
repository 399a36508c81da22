import { judgesWrites } from "../engine/enforced.js";
import { needsOutsideAdmission } from "../engine/outside-admission.js";
import type { Registry } from "../engine/registry.js";
import type { Need } from "../others/need.js";
import { runsInAudit } from "../rules/rule.js";
import { LABELS } from "./matching.js";
import { RBAC_GROUP, readingRules } from "./rbac.js";

export function auditNeeds(registry: Registry): Need[] {
  return needsOutsideAdmission(registry, ({ rule }) => runsInAudit(rule));
}

/** All that `fieldgate audit` needs. */
export function auditRole(registry: Registry): object {
  const audited = registry.kinds.filter(({ validators }) => validators.some(judgesWrites));
  const others = auditNeeds(registry).flatMap(({ selected }) => selected);
  return {
    apiVersion: `${RBAC_GROUP}/v1`,
    kind: "ClusterRole",
    metadata: { name: "fieldgate-audit", labels: LABELS },
    rules: readingRules([...audited.map((kind) => ({ kind })), ...others], ["list"]),
  };
}
