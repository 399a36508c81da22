// Lists the other objects that rules read.

import { listed } from "../../base/text/words.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { type Collection, pagesOf, servedScope } from "../../k8s/cluster/listing.js";
import { identityOf } from "../../k8s/identity.js";
import { type CacheTarget, resourceName } from "./bound-lookup.js";
import type { Cache } from "./cache.js";

const PAGE_SIZE = 250;

/** The objects in the first of their versions that is served. Gives `undefined` if none is, as before a CRD is installed. */
export async function servedCollection(
  api: ApiClient,
  { kind, namespace, name, isMetadataOnly }: CacheTarget,
  signal?: AbortSignal,
): Promise<Collection | undefined> {
  for (const version of kind.versions) {
    const collection = {
      group: kind.group,
      version,
      resource: kind.resource,
      namespace,
      name,
      isMetadataOnly,
    };
    const scope = await servedScope(api, collection, signal);
    if (scope === kind.scope) return collection;
    if (scope !== undefined)
      throw new Error(`a rule gives ${kind.kind} the scope ${kind.scope}, and the cluster says ${scope}`);
  }
  return undefined;
}

export function absenceText({ kind }: CacheTarget): string {
  return `the cluster does not serve ${resourceName(kind)} in ${listed(kind.versions, "or")}, so there are none`;
}

/** Gives the resourceVersion from which a watch goes on. */
export async function fill(
  api: ApiClient,
  cache: Cache,
  collection: Collection,
  signal?: AbortSignal,
): Promise<string> {
  let first: string | undefined;
  for await (const { items, resourceVersion } of pagesOf(api, collection, PAGE_SIZE, signal)) {
    first ??= resourceVersion;
    for (const object of items) cache.put(object, identityOf(object));
  }
  return first as string;
}
