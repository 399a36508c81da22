import { auditLookups } from "../../engine/lookups/outside-admission.js";
import { NAMESPACES } from "../../engine/lookups/own-namespace.js";
import { OVERRIDES_PLAN } from "../../engine/overrides/stored.js";
import { judgesWrites } from "../../engine/registry/enforced.js";
import type { Registry } from "../../engine/registry/registry.js";
import { LABELS } from "./matching.js";
import { RBAC_GROUP, readingRules } from "./rbac.js";

/** The ClusterRole with the rights that `fieldgate audit` needs, and no others. */
export function auditRole(registry: Registry): object {
  const audited = registry.kinds.filter(({ validators }) => validators.some(judgesWrites));
  // The cluster's overrides may select namespaces by their labels.
  const others = [...auditLookups(registry), NAMESPACES].flatMap(({ targets }) => targets);
  return {
    apiVersion: `${RBAC_GROUP}/v1`,
    kind: "ClusterRole",
    metadata: { name: "fieldgate-audit", labels: LABELS },
    rules: readingRules([...audited.map((kind) => ({ kind })), ...others, OVERRIDES_PLAN.target], ["list"]),
  };
}
