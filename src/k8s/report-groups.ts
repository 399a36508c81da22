// The two APIs for the reports of audits. Their objects have the same fields.
import type { KindName } from "./scope/kubernetes-kinds.js";

export const REPORT_GROUPS = {
  "openreports.io": {
    version: "v1alpha1",
    kind: "Report",
    source: "https://github.com/openreports/reports-api",
  },
  "wgpolicyk8s.io": {
    version: "v1alpha2",
    kind: "PolicyReport",
    source: "https://github.com/kubernetes-sigs/wg-policy-prototypes",
  },
} as const;

export type ReportGroup = keyof typeof REPORT_GROUPS;

export const DEFAULT_REPORT_GROUP: ReportGroup = "openreports.io";

export interface ReportKind extends KindName {
  readonly version: string;
}

export function reportKind(group: ReportGroup, scope: "Namespaced" | "Cluster"): ReportKind {
  const { version } = REPORT_GROUPS[group];
  const kind = `${scope === "Cluster" ? scope : ""}${REPORT_GROUPS[group].kind}`;
  return { group, version, versions: [version], kind, resource: `${kind.toLowerCase()}s`, scope };
}
