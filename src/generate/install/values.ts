import { DEFAULT_REPORT_GROUP, type ReportGroup } from "../../k8s/report-groups.js";

/** What can differ between two installs of the same rules. These are a chart's values. */
export interface Values {
  readonly image: string;
  readonly imagePullPolicy: string;
  readonly imagePullSecrets: readonly { readonly name: string }[];
  readonly replicaCount: number;
  readonly port: number;
  readonly extraArgs: readonly string[];
  readonly watchOverrides: boolean;
  readonly resources: object;
  readonly nodeSelector: object;
  readonly tolerations: readonly object[];
  readonly affinity: object;
  readonly priorityClassName: string;
  readonly registration: { readonly failOpen: boolean; readonly timeoutSeconds: number };
  readonly certManager: { readonly enabled: boolean };
  readonly serviceMonitor: { readonly enabled: boolean; readonly labels: object };
  readonly audit: {
    readonly enabled: boolean;
    readonly reports: boolean;
    readonly reportGroup: ReportGroup;
    readonly extraArgs: readonly string[];
    readonly resources: object;
  };
}

/** Every object of an install is named after `name`. */
export interface InstallIdentity {
  readonly name: string;
  readonly namespace: string;
}

export const DEFAULT_IDENTITY: InstallIdentity = { name: "fieldgate", namespace: "fieldgate-system" };

export const DEFAULT_VALUES: Values = {
  image: "",
  imagePullPolicy: "",
  imagePullSecrets: [],
  replicaCount: 2,
  port: 9443,
  extraArgs: [],
  watchOverrides: false,
  // No CPU limit: throttling would show in the latency of every write.
  resources: { requests: { cpu: "100m", memory: "192Mi" }, limits: { memory: "1Gi" } },
  nodeSelector: {},
  tolerations: [],
  affinity: {},
  priorityClassName: "",
  registration: { failOpen: false, timeoutSeconds: 5 },
  certManager: { enabled: false },
  serviceMonitor: { enabled: false, labels: {} },
  audit: {
    enabled: false,
    reports: false,
    reportGroup: DEFAULT_REPORT_GROUP,
    extraArgs: [],
    resources: { requests: { cpu: "50m", memory: "192Mi" }, limits: { memory: "1Gi" } },
  },
};
