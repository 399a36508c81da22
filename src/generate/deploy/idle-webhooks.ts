// A webhook with no rules is never called. So a new one is added idle, gets its CA, and only then its rules.
import { type JsonObject, listAt, textAt } from "../../base/json/values.js";
import { changeOwners, objectPath } from "./objects.js";
import type { Upgrade } from "./waiting.js";

const MANAGER = "fieldgate-upgrade";

export const registrationOf = ({ name }: Upgrade): object => ({
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "ValidatingWebhookConfiguration",
  metadata: { name },
});

export const webhookName = (webhook: unknown): string => textAt(webhook, ["name"]);
export const caOf = (webhook: unknown): string => textAt(webhook, ["clientConfig", "caBundle"]);
export const isIdle = (webhook: unknown): boolean => listAt(webhook, ["rules"]).length === 0;

export async function liveWebhooks(upgrade: Upgrade): Promise<readonly JsonObject[]> {
  return listAt(await upgrade.api.find(objectPath(registrationOf(upgrade))), ["webhooks"]) as JsonObject[];
}

/**
 * Merges webhooks into the registration by their names, and leaves what it wrote without an owner.
 * Whoever applies the registration next can then change or remove a webhook, and keeps its CA.
 */
export async function patchWebhooks(upgrade: Upgrade, webhooks: readonly object[]): Promise<void> {
  if (webhooks.length === 0) return;
  const registration = registrationOf(upgrade);
  await upgrade.api.call(`${objectPath(registration)}?fieldManager=${MANAGER}`, {
    method: "PATCH",
    contentType: "application/strategic-merge-patch+json",
    body: { webhooks },
  });
  await changeOwners(upgrade.api, registration, (owners) => {
    const others = owners.filter(({ manager }) => manager !== MANAGER);
    return others.length < owners.length ? others : undefined;
  });
}

/** Adds those of `names` that the registration lacks, with the CA of the others. */
export async function addIdleWebhooks(upgrade: Upgrade, names: readonly string[]): Promise<void> {
  const live = await liveWebhooks(upgrade);
  const service = { name: upgrade.name, namespace: upgrade.namespace };
  const clientConfig = { service, caBundle: live.map(caOf).find(Boolean) };
  const missing = names.filter((name) => !live.map(webhookName).includes(name));
  await patchWebhooks(
    upgrade,
    missing.map((name) => ({ name, clientConfig, admissionReviewVersions: ["v1"], sideEffects: "None" })),
  );
}

export async function removeWebhooks(
  upgrade: Upgrade,
  isUnwanted: (webhook: unknown) => boolean,
): Promise<void> {
  const unwanted = (await liveWebhooks(upgrade)).filter(isUnwanted);
  await patchWebhooks(
    upgrade,
    unwanted.map((one) => ({ name: webhookName(one), $patch: "delete" })),
  );
}
