import type { Registry } from "../engine/registry.js";
import { LABELS } from "./matching.js";

/** All that `fieldgate audit` needs. */
export function auditRole({ kinds }: Registry): object {
  return {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRole",
    metadata: { name: "fieldgate-audit", labels: LABELS },
    rules: kinds
      .filter(({ mode }) => mode !== "off")
      .map(({ group, resource }) => ({ apiGroups: [group], resources: [resource], verbs: ["list"] })),
  };
}
