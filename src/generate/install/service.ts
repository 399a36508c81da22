import { labelsOf, PROBE_PORT } from "./deployment.js";
import type { InstallIdentity } from "./values.js";
import { when } from "./variables.js";

export const METRICS_PORT: object = { name: "metrics", port: PROBE_PORT, targetPort: "probes" };

export function service(identity: InstallIdentity, ports: readonly object[]): object {
  const labels = labelsOf(identity);
  return {
    apiVersion: "v1",
    kind: "Service",
    metadata: { ...identity, labels },
    spec: { selector: labels, ports },
  };
}

export function serviceMonitor(identity: InstallIdentity, labels: object, endpoint: object = {}): object {
  return {
    apiVersion: "monitoring.coreos.com/v1",
    kind: "ServiceMonitor",
    metadata: { ...identity, labels: when(labels) },
    spec: { selector: { matchLabels: labelsOf(identity) }, endpoints: [{ port: "metrics", ...endpoint }] },
  };
}
