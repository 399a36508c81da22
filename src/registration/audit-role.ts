import { judgesWrites } from "../engine/enforced.js";
import type { Registry } from "../engine/registry.js";
import { LABELS } from "./matching.js";

/** All that `fieldgate audit` needs. */
export function auditRole({ kinds }: Registry): object {
  const audited = kinds.filter(({ validators }) => validators.some(judgesWrites));
  const selectsByLabel = audited.some(({ validators }) =>
    validators.some(({ scope }) => scope.namespaceLabels.length > 0),
  );
  return {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRole",
    metadata: { name: "fieldgate-audit", labels: LABELS },
    rules: [...audited, ...(selectsByLabel ? [{ group: "", resource: "namespaces" }] : [])].map(
      ({ group, resource }) => ({ apiGroups: [group], resources: [resource], verbs: ["list"] }),
    ),
  };
}
