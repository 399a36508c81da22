// What a chart's two Jobs do. Helm applies everything at once, so they ready the way before, and wait and clean up after.
import { previousRoleName } from "../install/chart-hooks.js";
import { addIdleWebhooks, liveWebhooks, removeWebhooks } from "./idle-webhooks.js";
import { boundRoles, deleteAll } from "./leftovers.js";
import { conclusion, isScaffolding, probeRegistration } from "./probe.js";
import { untilRolledOut } from "./rollout.js";
import type { Upgrade } from "./waiting.js";

/** `webhooks` are the names in the registration that Helm is about to apply. */
export async function beforeHelm(upgrade: Upgrade, webhooks: readonly string[]): Promise<void> {
  // A registration that was deleted to end a lock-out has no CA to pass on, and Helm must create it itself.
  if ((await liveWebhooks(upgrade)).length > 0) await addIdleWebhooks(upgrade, webhooks);
}

export async function afterHelm(upgrade: Upgrade): Promise<void> {
  await untilRolledOut(upgrade);
  const doubt = await probeRegistration(upgrade).finally(() => removeWebhooks(upgrade, isScaffolding));
  await deleteAll(upgrade, await boundRoles(upgrade, previousRoleName(upgrade)));
  upgrade.tell(conclusion(doubt));
}
