// Nothing reports which registration an API server uses. So for a moment ours gets one more webhook, which matches
// only a dry run of our own, and the answers to that tell.
import { randomUUID } from "node:crypto";
import { messageOf } from "../../base/text/printing.js";
import { NAMESPACE_NAME } from "../../k8s/scope/scope.js";
import { addIdleWebhooks, isIdle, patchWebhooks, webhookName } from "./idle-webhooks.js";
import { outlast, type Upgrade } from "./waiting.js";

const PROBE = "probe.upgrade.fieldgate";
const LOAD_LIMIT_MS = 30_000;
/** On a first install, this covers the CA's arrival and the Service's first endpoints. */
const CALL_LIMIT_MS = 120_000;

/** Whether a webhook is only a means of an upgrade. */
export const isScaffolding = (webhook: unknown): boolean => isIdle(webhook) || webhookName(webhook) === PROBE;

/** Why a dry run with the label `token` is refused, or `""` if it is not. */
function refusalOf({ api, namespace }: Upgrade, token: string, data: object): Promise<string> {
  const body = { metadata: { generateName: "fieldgate-probe-", labels: { [PROBE]: token } }, data };
  return api
    .call(`/api/v1/namespaces/${namespace}/configmaps?dryRun=All`, { method: "POST", body })
    .then(() => "", messageOf);
}

/**
 * Waits until the API server uses the registration as it is now, and can call the server through it.
 * It gives a reason if that cannot be known, and throws if calls fail. The caller removes the scaffolding.
 */
export async function probeRegistration(upgrade: Upgrade): Promise<string | undefined> {
  const token = randomUUID();
  await addIdleWebhooks(upgrade, [PROBE]);
  await patchWebhooks(upgrade, [
    {
      name: PROBE,
      clientConfig: { service: { path: "/validate" } },
      rules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"], operations: ["CREATE"] }],
      namespaceSelector: { matchLabels: { [NAMESPACE_NAME]: upgrade.namespace } },
      objectSelector: { matchLabels: { [PROBE]: token } },
      // Without that key the condition fails, and the API server's refusal quotes it.
      matchConditions: [{ name: "probe", expression: `object.data["${token}"] == ""` }],
    },
  ]);
  const doubt = await outlast(
    upgrade,
    async () => {
      const refusal = await refusalOf(upgrade, token, {});
      return refusal.includes(`["${token}"]`)
        ? undefined
        : refusal || "the API server has not loaded the registration";
    },
    LOAD_LIMIT_MS,
  );
  if (doubt !== undefined) return doubt;
  const fault = await outlast(
    upgrade,
    async () =>
      (await refusalOf(upgrade, token, { [token]: "" })).split(`failed calling webhook "${PROBE}": `)[1],
    CALL_LIMIT_MS,
  );
  if (fault !== undefined) throw new Error(`the API server cannot call the pods: ${fault}`);
  return undefined;
}

/** What to tell a user once the new registration has been probed. */
export function conclusion(doubt: string | undefined): string {
  return doubt === undefined
    ? "The new rules hold: only new pods answer, and the API server uses the new registration."
    : `Only new pods answer, and the new registration is stored. It is not confirmed that the API server uses it: ${doubt}`;
}
