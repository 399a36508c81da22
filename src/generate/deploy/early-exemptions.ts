// New pods answer before the new registration holds. So that they deny no write which it will exempt,
// the old registration takes on its exemptions first.
import { celString } from "../../base/cel/syntax.js";
import { listAt, textAt } from "../../base/json/values.js";
import type { Exemptions } from "../registration/matching.js";
import { liveWebhooks, patchWebhooks, webhookName } from "./idle-webhooks.js";
import type { Upgrade } from "./waiting.js";

const CONDITION = "not-exempt-after-upgrade";

async function patchCondition(upgrade: Upgrade, webhooks: readonly unknown[], change: object): Promise<void> {
  const matchConditions = [{ name: CONDITION, ...change }];
  await patchWebhooks(
    upgrade,
    webhooks.map((one) => ({ name: webhookName(one), matchConditions })),
  );
}

export async function addExemptions(
  upgrade: Upgrade,
  { users, groups, namespaces }: Exemptions,
): Promise<void> {
  if (users.length + groups.length + namespaces.length === 0) return;
  const isIn = (value: string, texts: readonly string[]): string[] =>
    texts.length === 0 ? [] : [`${value} in [${texts.map(celString).join(", ")}]`];
  const tests = [
    ...isIn('request.userInfo.?username.orValue("")', users),
    ...isIn("group", groups).map((test) => `request.userInfo.?groups.orValue([]).exists(group, ${test})`),
    ...isIn('request.?namespace.orValue("")', namespaces),
  ];
  await patchCondition(upgrade, await liveWebhooks(upgrade), { expression: `!(${tests.join(" || ")})` });
}

export async function removeExemptions(upgrade: Upgrade): Promise<void> {
  const hasCondition = (webhook: unknown): boolean =>
    listAt(webhook, ["matchConditions"]).some((one) => textAt(one, ["name"]) === CONDITION);
  await patchCondition(upgrade, (await liveWebhooks(upgrade)).filter(hasCondition), { $patch: "delete" });
}
