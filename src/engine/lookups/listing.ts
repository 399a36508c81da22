// Lists the other objects that rules read.

import { listed } from "../../base/text/words.js";
import type { ApiClient, CallContext } from "../../k8s/cluster/api-client.js";
import { mismatchOf, servedResources } from "../../k8s/cluster/discovery.js";
import { type Collection, pagesOf } from "../../k8s/cluster/listing.js";
import { identityOf } from "../../k8s/identity.js";
import { type CacheTarget, resourceName } from "./bound-lookup.js";
import type { Cache } from "./cache.js";

const PAGE_SIZE = 250;

/**
 * The objects in the first of their versions that is served. Gives `undefined` if the cluster does not have the kind, as
 * before its CRD is installed. Throws if it has the kind under another name, since it must not be taken for empty.
 */
export async function servedCollection(
  api: ApiClient,
  { kind, namespace, name, isMetadataOnly }: CacheTarget,
  context?: CallContext,
): Promise<Collection | undefined> {
  const { group, versions, resource, scope } = kind;
  const ofGroup = await servedResources(api, group, context);
  const served = ofGroup
    .filter((one) => one.resource === resource && one.scope === scope)
    .map((one) => one.version);
  // Metadata is the same in every version. Other fields may have moved.
  const version = [...versions, ...(isMetadataOnly ? served : [])].find((one) => served.includes(one));
  if (version !== undefined) return { group, version, resource, namespace, name, isMetadataOnly };
  const mismatch = mismatchOf(kind, ofGroup);
  if (mismatch !== undefined) throw new Error(mismatch.text);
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
  context?: CallContext,
): Promise<string> {
  let first: string | undefined;
  for await (const { items, resourceVersion } of pagesOf(api, collection, PAGE_SIZE, context)) {
    first ??= resourceVersion;
    for (const object of items) cache.put(object, identityOf(object));
  }
  return first as string;
}
