// Reading and writing an install's objects, so that kubectl and `fieldgate deploy` can take turns.
import { isObject, type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { type ApiClient, hasCode } from "../../k8s/cluster/api-client.js";
import { pathOf } from "../../k8s/cluster/listing.js";
import { identityOf } from "../../k8s/identity.js";

/** One entry of `managedFields`. */
interface Owner {
  readonly manager: string;
  readonly operation: string;
  readonly fieldsV1: JsonObject;
}

/** The field manager of `kubectl apply --server-side`. A field goes only if no other manager owns it, so we use the same. */
const APPLIER = "kubectl";
const CLIENT_SIDE_APPLIER = "kubectl-client-side-apply";
const MAX_TRIES = 10;

export function collectionPath(object: unknown): string {
  const { group, version, kind, namespace } = identityOf(object);
  // Every kind of an install has a regular plural.
  return pathOf({ group, version, resource: `${kind.toLowerCase()}s`, namespace: namespace || undefined });
}

export const objectPath = (object: unknown): string => `${collectionPath(object)}/${identityOf(object).name}`;

export function titleOf(object: unknown): string {
  const { kind, namespace, name } = identityOf(object);
  return `${kind} ${namespace && `${namespace}/`}${name}`;
}

/** The objects of the same kind as `sample`, in its namespace if it has one. */
export async function listLike(
  api: ApiClient,
  sample: object,
  query: Record<string, string>,
): Promise<JsonObject[]> {
  const list = await api.call(`${collectionPath(sample)}?${new URLSearchParams(query)}`);
  return listAt(list, ["items"]).map((item) => ({ ...sample, ...(item as JsonObject) }));
}

/** Rewrites who owns the fields of an object, if it exists and `change` gives a new list. */
export async function changeOwners(
  api: ApiClient,
  object: object,
  change: (owners: readonly Owner[]) => readonly Owner[] | undefined,
): Promise<void> {
  for (let tries = 1; ; tries++) {
    const metadata = valueAt(await api.find(objectPath(object)), ["metadata"]);
    const managedFields = change(listAt(metadata, ["managedFields"]) as Owner[]);
    if (managedFields === undefined) return;
    const body = { metadata: { resourceVersion: textAt(metadata, ["resourceVersion"]), managedFields } };
    try {
      await api.call(objectPath(object), {
        method: "PATCH",
        contentType: "application/merge-patch+json",
        body,
      });
      return;
    } catch (error) {
      if (tries === MAX_TRIES || !hasCode(error, 409)) throw error;
    }
  }
}

function united(first: unknown, second: JsonObject): JsonObject {
  const known = isObject(first) ? first : {};
  const members = Object.entries(second).map(([key, set]) => [key, united(known[key], set as JsonObject)]);
  return { ...known, ...Object.fromEntries(members) };
}

/** Hands us what a plain `kubectl apply` wrote, which could otherwise never be removed. */
function withClientSideFields(owners: readonly Owner[]): Owner[] | undefined {
  const clientSide = owners.find(({ manager }) => manager === CLIENT_SIDE_APPLIER);
  if (clientSide === undefined) return undefined;
  const ours = owners.find(({ manager, operation }) => manager === APPLIER && operation === "Apply");
  const fieldsV1 = united(ours?.fieldsV1, clientSide.fieldsV1);
  return [
    ...owners.filter((one) => one !== clientSide && one !== ours),
    { ...clientSide, manager: APPLIER, operation: "Apply", fieldsV1 },
  ];
}

/** Does what `kubectl apply --server-side --force-conflicts` does, and gives the stored object. */
export async function apply(
  api: ApiClient,
  object: object,
  { isDryRun = false }: { readonly isDryRun?: boolean } = {},
): Promise<unknown> {
  const query = `fieldManager=${APPLIER}&force=true${isDryRun ? "&dryRun=All" : ""}`;
  try {
    if (!isDryRun) await changeOwners(api, object, withClientSideFields);
    return await api.call(`${objectPath(object)}?${query}`, {
      method: "PATCH",
      contentType: "application/apply-patch+yaml",
      body: object,
    });
  } catch (cause) {
    const hint = hasCode(cause, 404) && cause.status === undefined ? "; is its CRD installed?" : "";
    throw new Error(`cannot apply ${titleOf(object)}: ${(cause as Error).message}${hint}`, { cause });
  }
}
