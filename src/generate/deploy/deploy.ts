// Applies an install in the order in which no valid write fails: rights, pods, the registration, and then the clean-up.
import { isSameJson, type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { messageOf } from "../../base/text/printing.js";
import { identityOf } from "../../k8s/identity.js";
import { INJECT_CA } from "../install/certificates.js";
import type { Exemptions } from "../registration/matching.js";
import { refuseConflicts } from "./conflicts.js";
import { addExemptions, removeExemptions } from "./early-exemptions.js";
import {
  addIdleWebhooks,
  caOf,
  isIdle,
  liveWebhooks,
  registrationOf,
  removeWebhooks,
  webhookName,
} from "./idle-webhooks.js";
import { deleteAll, leftovers } from "./leftovers.js";
import { apply, objectPath, titleOf } from "./objects.js";
import { conclusion, isScaffolding, probeRegistration } from "./probe.js";
import { deploymentOf, Overtaken, untilRolledOut } from "./rollout.js";
import { outlast, type Upgrade } from "./waiting.js";

const CA_LIMIT_MS = 60_000;

const isRole = (object: object): boolean => identityOf(object).kind.endsWith("Role");
const webhookNames = (registration: object): string[] => listAt(registration, ["webhooks"]).map(webhookName);

/** Leaves out the roles for namespaces that are gone, where there is nothing to read. */
async function inLiveNamespaces(
  { api, namespace, tell }: Upgrade,
  objects: readonly object[],
): Promise<object[]> {
  const gone = new Set<string>();
  for (const other of new Set(objects.map((one) => identityOf(one).namespace))) {
    if (other === "" || other === namespace) continue;
    if (textAt(await api.find(`/api/v1/namespaces/${other}`), ["status", "phase"]) === "Active") continue;
    tell(`warning: the rules read the namespace ${other}, which does not exist; deploy again once it does`);
    gone.add(other);
  }
  return objects.filter((one) => !gone.has(identityOf(one).namespace));
}

/** A role that keeps its present rights too, since the old pods use them until they are gone. */
async function widened({ api }: Upgrade, role: object): Promise<object> {
  const wanted = JSON.parse(JSON.stringify(listAt(role, ["rules"]))) as unknown[];
  const present = listAt(await api.find(objectPath(role)), ["rules"]);
  return {
    ...role,
    rules: [...wanted, ...present.filter((rule) => !wanted.some((one) => isSameJson(one, rule)))],
  };
}

/** The registration, and the live webhooks that it lacks. Applying cannot remove one of which another manager owns a part. */
async function withSurplus(upgrade: Upgrade, registration: object): Promise<object> {
  const surplus = (await liveWebhooks(upgrade)).filter(
    (one) => !webhookNames(registration).includes(webhookName(one)),
  );
  return { ...registration, webhooks: [...listAt(registration, ["webhooks"]), ...surplus] };
}

/** Readies the registration's new webhooks, and shows that they can be called, while no write is sent to them. */
async function prepare(upgrade: Upgrade, registration: object): Promise<void> {
  const { api } = upgrade;
  if ((await liveWebhooks(upgrade)).every(isScaffolding))
    await apply(api, { ...registration, webhooks: undefined });
  await addIdleWebhooks(upgrade, webhookNames(registration));
  const filler = textAt(registration, ["metadata", "annotations", INJECT_CA]) ? "cert-manager" : "the server";
  const obstacle = await outlast(
    upgrade,
    async () =>
      (await liveWebhooks(upgrade)).every(caOf)
        ? undefined
        : `${filler} has not put its CA into the registration`,
    CA_LIMIT_MS,
  );
  if (obstacle !== undefined) throw new Error(obstacle);
  await probeRegistration(upgrade);
}

/** Undoes a rollout, which would otherwise go on later with no one to register its rules. It says what is enforced now. */
async function goBack(upgrade: Upgrade, deployment: object, before: unknown): Promise<string> {
  await removeWebhooks(upgrade, isScaffolding);
  await removeExemptions(upgrade);
  if ((await liveWebhooks(upgrade)).every(isIdle))
    return "No rule is enforced, and the pods are left for you to look at";
  if (!valueAt(before, ["status", "availableReplicas"]))
    return "The registration is unchanged, and it had no ready pod before either";
  await apply(upgrade.api, { ...deployment, spec: valueAt(before, ["spec"]) });
  return "The old rules stay: the registration is unchanged, and the Deployment is set back";
}

export async function deploy(
  upgrade: Upgrade,
  install: readonly object[],
  exemptions: Exemptions,
): Promise<void> {
  const { api, tell } = upgrade;
  const objects = await inLiveNamespaces(upgrade, install);
  const [deployment, registration] = [deploymentOf(upgrade), registrationOf(upgrade)].map((sample) =>
    objects.find((one) => objectPath(one) === objectPath(sample)),
  ) as [JsonObject, JsonObject];
  const before = await api.find(objectPath(deployment));
  refuseConflicts(upgrade, registration, {
    deployment: before,
    registration: await api.find(objectPath(registration)),
  });
  await apply(api, await withSurplus(upgrade, registration), { isDryRun: true });

  for (const object of objects.filter((one) => one !== deployment && one !== registration))
    await apply(api, isRole(object) ? await widened(upgrade, object) : object);
  try {
    await addExemptions(upgrade, exemptions);
    await apply(api, deployment);
    tell(`applied ${titleOf(deployment)}, with its rules and its rights`);
    await untilRolledOut(upgrade);
    await prepare(upgrade, registration);
  } catch (cause) {
    if (cause instanceof Overtaken) throw cause;
    const state = await goBack(upgrade, deployment, before).catch(
      (error: unknown) => `Going back failed too: ${messageOf(error)}`,
    );
    throw new Error(`${messageOf(cause)}. ${state}.`, { cause });
  }

  const removeSurplus = (): Promise<void> =>
    removeWebhooks(upgrade, (one) => !webhookNames(registration).includes(webhookName(one)));
  await apply(api, await withSurplus(upgrade, registration));
  await removeSurplus();
  await removeExemptions(upgrade);
  tell(`applied ${titleOf(registration)}`);
  const doubt = await probeRegistration(upgrade).finally(removeSurplus);

  for (const role of objects.filter(isRole)) await apply(api, role);
  await deleteAll(upgrade, await leftovers(upgrade, objects));
  tell(conclusion(doubt));
}
