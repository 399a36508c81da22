import type { Kind, Registry } from "../engine/registry.js";
import { type Exemptions, LABELS, matchingOf, registeredName } from "./matching.js";

export interface WebhookTarget {
  readonly name: string;
  readonly namespace: string;
  readonly service: string;
  /** For a server outside the cluster, in place of the Service. */
  readonly url: string | undefined;
  /** PEM. Left out for a server that publishes its own. */
  readonly ca: string | undefined;
  readonly timeoutSeconds: number;
}

/** The path that kubebuilder gives a kind's webhook. */
function webhookPath({ group, versions, kind }: Kind): string {
  return `/validate-${group.replaceAll(".", "-")}-${versions.at(-1)}-${kind.toLowerCase()}`;
}

function clientConfig(kind: Kind, { url, service, namespace, ca }: WebhookTarget): object {
  const path = webhookPath(kind);
  return {
    ...(url === undefined ? { service: { name: service, namespace, path, port: 443 } } : { url: url + path }),
    caBundle: ca && Buffer.from(ca).toString("base64"),
  };
}

/** One webhook a kind, not a version: under `matchPolicy: Equivalent`, each version's would be called. */
function webhook(kind: Kind, target: WebhookTarget, exemptions: Exemptions): object {
  const validators = kind.validators.map(({ validator }) => validator);
  // A webhook that guards its own namespace cannot be repaired while it is down.
  const namespaces = [target.namespace, ...exemptions.namespaces];
  return {
    name: registeredName(kind),
    admissionReviewVersions: ["v1", "v1beta1"],
    clientConfig: clientConfig(kind, target),
    failurePolicy: kind.failurePolicy,
    matchPolicy: "Equivalent",
    sideEffects: "None",
    timeoutSeconds: target.timeoutSeconds,
    ...matchingOf(kind, validators, { ...exemptions, namespaces }),
  };
}

export function webhookConfiguration(
  registry: Registry,
  target: WebhookTarget,
  exemptions: Exemptions,
): object {
  return {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: target.name, labels: LABELS },
    webhooks: registry.kinds
      .filter(({ mode }) => mode !== "off")
      .map((kind) => webhook(kind, target, exemptions)),
  };
}
