// Finding what an earlier state of an install needed, and the present one does not.

import { isContainer, isSameJson, type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { hasCode } from "../../k8s/cluster/api-client.js";
import { identityOf } from "../../k8s/identity.js";
import { auditorOf } from "../install/auditor.js";
import { optionalObjects } from "../install/install.js";
import { RBAC_GROUP } from "../registration/rbac.js";
import { listLike, objectPath, titleOf } from "./objects.js";
import type { Upgrade } from "./waiting.js";

const APP_LABEL = "app.kubernetes.io/name";

/** The roles of this name that are bound to the server alone, in any namespace. Each comes before the binding by which it is found. */
export async function boundRoles({ api, name, namespace }: Upgrade, roleName: string): Promise<object[]> {
  const query = { fieldSelector: `metadata.name=${roleName}`, labelSelector: `${APP_LABEL}=fieldgate` };
  const lists = await Promise.all(
    ["RoleBinding", "ClusterRoleBinding"].map((kind) =>
      listLike(api, { apiVersion: `${RBAC_GROUP}/v1`, kind }, query),
    ),
  );
  const isOurs = (binding: JsonObject): boolean =>
    textAt(binding, ["roleRef", "name"]) === roleName &&
    isSameJson(listAt(binding, ["subjects"]), [{ kind: "ServiceAccount", name, namespace }]);
  return lists
    .flat()
    .filter(isOurs)
    .flatMap((binding) => [{ ...binding, kind: `${binding.kind}`.replace("Binding", "") }, binding]);
}

async function rulesConfigMaps({ api, name, namespace }: Upgrade): Promise<object[]> {
  const sample = { apiVersion: "v1", kind: "ConfigMap", metadata: { namespace } };
  const all = await listLike(api, sample, { labelSelector: `${APP_LABEL}=${name}` });
  return all.filter((one) => new RegExp(`^${name}-rules-[0-9a-f]{10}$`).test(identityOf(one).name));
}

/** Whether `live` has all that `part` has. The API server adds defaults. */
function covers(live: unknown, part: unknown): boolean {
  if (!isContainer(part)) return part === undefined || part === live;
  return isContainer(live) && Object.entries(part).every(([key, member]) => covers(live[key], member));
}

/** A user may have written an object of the same name, such as a ServiceMonitor, so ours is known by its content. */
async function isAsWeWriteIt({ api }: Upgrade, object: object): Promise<boolean> {
  // What we may not read, we did not write.
  const live = await api
    .find(objectPath(object))
    .catch((error: unknown) => (hasCode(error, 403) ? undefined : Promise.reject(error)));
  const labels = (one: unknown): unknown => valueAt(one, ["metadata", "labels"]);
  return covers(live, object) && isSameJson(labels(live), labels(object));
}

export async function leftovers(upgrade: Upgrade, wanted: readonly object[]): Promise<object[]> {
  const { name, namespace } = upgrade;
  const auditor = auditorOf(upgrade);
  const paths = new Set(wanted.map(objectPath));
  const isUnwanted = (object: object): boolean => !paths.has(objectPath(object));
  const found = await Promise.all([
    rulesConfigMaps(upgrade),
    ...[name, `${name}-rules`, `${name}-claims`].map((role) => boundRoles(upgrade, role)),
    boundRoles({ ...upgrade, ...auditor }, auditor.name),
    ...optionalObjects({ name, namespace })
      .filter(isUnwanted)
      .map(async (object) => ((await isAsWeWriteIt(upgrade, object)) ? [object] : [])),
  ]);
  return found.flat().filter(isUnwanted);
}

export async function deleteAll({ api, tell }: Upgrade, objects: readonly object[]): Promise<void> {
  for (const object of objects)
    if (await api.find(objectPath(object), { method: "DELETE" })) tell(`deleted ${titleOf(object)}`);
}
