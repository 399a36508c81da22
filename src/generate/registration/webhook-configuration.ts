import { distinctBy } from "../../base/distinct.js";
import type { JsonObject } from "../../base/json/values.js";
import { webhookPath } from "../../engine/admission/webhook-path.js";
import type { Kind, Registry } from "../../engine/registry/registry.js";
import { type Exemptions, LABELS, matchingOf, registeredName } from "./matching.js";

export interface WebhookTarget {
  readonly name: string;
  readonly namespace: string;
  readonly service: string;
  /** For a server outside the cluster, in place of the Service. */
  readonly url: string | undefined;
  /** The CA as PEM. It is `undefined` for a server that publishes its own. */
  readonly ca: string | undefined;
  readonly timeoutSeconds: number;
}

interface Webhook {
  readonly failurePolicy: "Fail" | "Ignore";
}

function clientConfig(path: string, { url, service, namespace, ca }: WebhookTarget): object {
  return {
    ...(url === undefined ? { service: { name: service, namespace, path, port: 443 } } : { url: url + path }),
    caBundle: ca && Buffer.from(ca).toString("base64"),
  };
}

/**
 * One webhook for each scope of a kind.
 * Versions share a webhook, because `matchPolicy: Equivalent` would call every version's own.
 */
function webhooksOf(kind: Kind, target: WebhookTarget, exemptions: Exemptions): Webhook[] {
  const running = kind.validators.filter(({ routes }) => routes.length > 0);
  const scopes = distinctBy(
    running.map(({ scope }) => scope),
    ({ id }) => id,
  );
  // The server's own namespace is exempt, since otherwise the server could not be repaired while it is down.
  const namespaces = [target.namespace, ...exemptions.namespaces];
  return scopes.map(({ id, namespaceLabels, everyKind }, at) => {
    const validators = running.filter(({ scope }) => scope.id === id);
    const namesScope =
      kind.validators.some(({ scope }) => scope.id !== id) ||
      namespaceLabels.length > 0 ||
      everyKind !== undefined;
    const claims = validators.some(({ lookups }) => [...lookups.values()].some(({ isClaimed }) => isClaimed));
    return {
      name: registeredName(kind, at === 0 ? "" : `-${id}`),
      admissionReviewVersions: ["v1", "v1beta1"],
      clientConfig: clientConfig(webhookPath(kind, namesScope ? id : undefined), target),
      failurePolicy: validators.some(({ failurePolicy }) => failurePolicy === "Fail") ? "Fail" : "Ignore",
      matchPolicy: "Equivalent",
      sideEffects: claims ? "NoneOnDryRun" : "None",
      timeoutSeconds: target.timeoutSeconds,
      ...matchingOf(
        validators.map((enforced) => ({ kind, enforced, routes: enforced.routes })),
        { ...exemptions, namespaces },
      ),
    };
  });
}

export function webhookConfiguration(
  registry: Registry,
  target: WebhookTarget,
  exemptions: Exemptions,
): JsonObject & { readonly webhooks: readonly Webhook[] } {
  return {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: target.name, labels: LABELS },
    webhooks: registry.kinds.flatMap((kind) => webhooksOf(kind, target, exemptions)),
  };
}
