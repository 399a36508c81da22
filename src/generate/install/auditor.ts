// The continuous audit of an install. It has a pod and an account of its own, so it can neither slow the server nor lend it rights.
import { REPORT_GROUPS, type ReportGroup } from "../../k8s/report-groups.js";
import { auditReadingRules, reportsRule } from "../registration/audit-role.js";
import { boundRole } from "../registration/rbac.js";
import { containerSettings, labelsOf, PROBE_PORT, podSettings, probe, START_SECONDS } from "./deployment.js";
import { NO_SUBSTITUTION, PLACEHOLDER } from "./flux.js";
import { METRICS_PORT, service, serviceMonitor } from "./service.js";
import { configMapName, folderOf, type ShippedRules } from "./shipped-rules.js";
import type { InstallIdentity, Values } from "./values.js";
import { both, each, isEqual, items, matches, when } from "./variables.js";

/** Not `-audit`, which is the role that `manifests audit-role` prints for others. */
export const auditorOf = ({ name, namespace }: InstallIdentity): InstallIdentity => ({
  name: `${name}-auditor`,
  namespace,
});

function container({ name, namespace }: InstallIdentity, rules: ShippedRules, values: Values): object {
  const { audit } = values;
  const exempt = items(namespace, rules.exemptions.namespaces);
  return {
    name: "audit",
    ...containerSettings({ ...values, resources: audit.resources }),
    args: items(
      "audit",
      "--watch",
      `--name=${name}`,
      rules.args,
      exempt.map((one) => `--exempt-namespace=${one}`),
      rules.registry.watchesOverrides ? [] : "--no-cluster-overrides",
      when(audit.reports, `--report-group=${audit.reportGroup}`),
      each(audit.extraArgs),
    ),
    ports: [{ name: "probes", containerPort: PROBE_PORT }],
    startupProbe: probe("/healthz", 1, 5, START_SECONDS),
    readinessProbe: probe("/readyz", 5, 10, 3),
    livenessProbe: probe("/healthz", 10, 10, 30),
    volumeMounts: when(
      rules.files.map(({ volume }) => ({ name: volume, mountPath: folderOf(volume), readOnly: true })),
    ),
  };
}

function deployment(identity: InstallIdentity, rules: ShippedRules, values: Values): object {
  const own = auditorOf(identity);
  const labels = labelsOf(own);
  const annotations = when(matches(PLACEHOLDER, rules.args, values.audit.extraArgs), NO_SUBSTITUTION);
  const spec = {
    serviceAccountName: own.name,
    ...podSettings(values),
    containers: [container(identity, rules, values)],
    volumes: when(
      rules.files.map((file) => ({ name: file.volume, configMap: { name: configMapName(identity, file) } })),
    ),
  };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { ...own, labels, annotations },
    // Two pods with different rules would undo each other's reports.
    spec: {
      replicas: 1,
      strategy: { type: "Recreate" },
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec },
    },
  };
}

/** Without `honorLabels`, Prometheus would replace the namespace of a violation with the pod's. */
const monitor = (own: InstallIdentity, labels: object): object =>
  serviceMonitor(own, labels, { honorLabels: true });

const account = (own: InstallIdentity): object => ({
  apiVersion: "v1",
  kind: "ServiceAccount",
  metadata: { ...own, labels: labelsOf(own) },
});

export function auditorObjects(identity: InstallIdentity, rules: ShippedRules, values: Values): unknown[] {
  const [own, { audit }] = [auditorOf(identity), values];
  const rights = items(
    auditReadingRules(rules.registry, { watch: true, clusterOverrides: rules.registry.watchesOverrides }),
    (Object.keys(REPORT_GROUPS) as ReportGroup[]).map((group) =>
      when(both(audit.reports, isEqual(audit.reportGroup, group)), reportsRule(group, { watch: true })),
    ),
  );
  const always = [
    account(own),
    ...boundRole({ name: own.name, namespace: undefined }, rights as object[], own),
    service(own, [METRICS_PORT]),
    deployment(identity, rules, values),
  ];
  return items(
    always.map((object) => when(audit.enabled, object)),
    when(both(audit.enabled, values.serviceMonitor.enabled), monitor(own, values.serviceMonitor.labels)),
  );
}

/** What the objects of every such audit have in common, apart from its roles. */
export function auditorSamples(identity: InstallIdentity): object[] {
  const own = auditorOf(identity);
  const metadata = { ...own, labels: labelsOf(own) };
  return [
    { apiVersion: "apps/v1", kind: "Deployment", metadata },
    service(own, [METRICS_PORT]),
    monitor(own, {}),
    account(own),
  ];
}
