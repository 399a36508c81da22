// The one source of an install: `manifests install`, the chart and the files in deploy/ all come from here.

import { identityOf } from "../../k8s/identity.js";
import { priorityObjects, rulesPriority } from "../registration/flow-schema.js";
import { LABELS } from "../registration/matching.js";
import { overrideCrd } from "../registration/override-crd.js";
import { rulesRbac } from "../registration/rbac.js";
import { webhookConfiguration } from "../registration/webhook-configuration.js";
import { auditorObjects, auditorSamples } from "./auditor.js";
import { certManagerObjects, INJECT_CA, registrationRole, selfManagedObjects } from "./certificates.js";
import { deployment, labelsOf } from "./deployment.js";
import { holdsPlaceholder, NO_SUBSTITUTION } from "./flux.js";
import { METRICS_PORT, service, serviceMonitor } from "./service.js";
import { rulesConfigMap, type ShippedRules } from "./shipped-rules.js";
import { DEFAULT_IDENTITY, type InstallIdentity, type Values } from "./values.js";
import { choose, isAbove, items, unless, when } from "./variables.js";

const HTTPS_PORT = { name: "https", port: 443, targetPort: "https" };

function disruptionBudget(identity: InstallIdentity): object {
  const spec = {
    minAvailable: 1,
    unhealthyPodEvictionPolicy: "AlwaysAllow",
    selector: { matchLabels: labelsOf(identity) },
  };
  return { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: identity, spec };
}

function registration(
  identity: InstallIdentity,
  { registry, exemptions }: ShippedRules,
  values: Values,
): object {
  const { name, namespace } = identity;
  const { timeoutSeconds, failOpen } = values.registration;
  const target = { ...identity, service: name, url: undefined, ca: undefined, timeoutSeconds };
  const configuration = webhookConfiguration(registry, target, exemptions);
  const [hasCertManager, ca] = [values.certManager.enabled, `${namespace}/${name}-ca`];
  const annotations = holdsPlaceholder(configuration)
    ? { ...NO_SUBSTITUTION, [INJECT_CA]: when(hasCertManager, ca) }
    : when(hasCertManager, { [INJECT_CA]: ca });
  const webhooks = configuration.webhooks.map((one) =>
    one.failurePolicy === "Fail" ? { ...one, failurePolicy: choose(failOpen, "Ignore", "Fail") } : one,
  );
  return { ...configuration, metadata: { name, labels: LABELS, annotations }, webhooks };
}

/**
 * The objects, in the order in which to apply them, after the ConfigMap of the rules.
 * Each part is one template of a chart.
 */
export function installParts(
  identity: InstallIdentity,
  rules: ShippedRules,
  values: Values,
): Record<string, unknown[]> {
  const hasCertManager = values.certManager.enabled;
  return {
    crd: rules.registry.watchesOverrides ? [overrideCrd()] : [],
    rbac: [
      { apiVersion: "v1", kind: "ServiceAccount", metadata: identity },
      ...registrationRole(identity, hasCertManager),
      ...rulesRbac(rules.registry, identity),
    ],
    "flow-schema": rulesPriority(rules.registry, identity),
    certificates: items(
      selfManagedObjects(identity).map((object) => unless(hasCertManager, object)),
      certManagerObjects(identity).map((object) => when(hasCertManager, object)),
    ),
    service: [service(identity, [HTTPS_PORT, METRICS_PORT])],
    deployment: [deployment(identity, rules, values)],
    // With a single replica, a PodDisruptionBudget would keep that pod's node from being drained.
    "disruption-budget": items(when(isAbove(values.replicaCount, 1), disruptionBudget(identity))),
    "service-monitor": items(
      when(values.serviceMonitor.enabled, serviceMonitor(identity, values.serviceMonitor.labels)),
    ),
    auditor: auditorObjects(identity, rules, values),
    registration: [registration(identity, rules, values)],
  };
}

/** Only the default namespace is created. Any other may be shared, so an install must not label or delete it. */
function ownNamespace({ namespace }: InstallIdentity): object[] {
  const labels = {
    ...LABELS,
    "pod-security.kubernetes.io/enforce": "restricted",
    "pod-security.kubernetes.io/warn": "restricted",
  };
  return namespace === DEFAULT_IDENTITY.namespace
    ? [{ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels } }]
    : [];
}

/** What only some installs have, apart from their rules and the roles for those. */
export function optionalObjects(identity: InstallIdentity): object[] {
  return [
    ...priorityObjects(identity).reverse(),
    ...selfManagedObjects(identity).filter((one) => identityOf(one).kind === "Secret"),
    ...certManagerObjects(identity),
    disruptionBudget(identity),
    serviceMonitor(identity, {}),
    ...auditorSamples(identity),
  ];
}

export function installObjects(identity: InstallIdentity, rules: ShippedRules, values: Values): object[] {
  return [
    ...ownNamespace(identity),
    ...rules.files.map((file) => rulesConfigMap(identity, file)),
    ...(Object.values(installParts(identity, rules, values)).flat() as object[]),
  ];
}
