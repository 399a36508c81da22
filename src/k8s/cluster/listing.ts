import { type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { apiVersionOf } from "../identity.js";
import { type ApiClient, hasCode } from "./api-client.js";

export interface Collection {
  readonly group: string;
  readonly version: string;
  readonly resource: string;
  /** `undefined` for every namespace. */
  readonly namespace?: string | undefined;
  /** Only the objects of this name. */
  readonly name?: string | undefined;
  readonly isMetadataOnly?: boolean;
}

export interface Page {
  readonly items: readonly JsonObject[];
  readonly resourceVersion: string;
}

function groupPath(collection: Collection): string {
  return `/${collection.group === "" ? "api" : "apis"}/${apiVersionOf(collection)}`;
}

export function pathOf(collection: Collection): string {
  const { namespace, resource } = collection;
  return `${groupPath(collection)}${namespace === undefined ? "" : `/namespaces/${namespace}`}/${resource}`;
}

export function urlOf(collection: Collection, query: Readonly<Record<string, string>>): string {
  const name = collection.name?.replace(/[\\,=]/g, "\\$&");
  return `${pathOf(collection)}?${new URLSearchParams(name === undefined ? query : { ...query, fieldSelector: `metadata.name=${name}` })}`;
}

/** The Accept header that asks for metadata alone. It has no fallback to plain JSON, which would bring whole objects. */
export function acceptFor({ isMetadataOnly }: Collection, partialKind: string): string | undefined {
  return isMetadataOnly ? `application/json;as=${partialKind};g=meta.k8s.io;v=v1` : undefined;
}

/**
 * Returns `undefined` if the resource is not served.
 * It asks discovery, which everyone may read, because a list can answer 403 even for an absent CRD.
 */
export async function servedScope(
  api: ApiClient,
  collection: Collection,
  signal?: AbortSignal,
): Promise<"Namespaced" | "Cluster" | undefined> {
  const resources = listAt(await api.find(groupPath(collection), { signal }), ["resources"]);
  const found = resources.find((resource) => textAt(resource, ["name"]) === collection.resource);
  return found === undefined ? undefined : valueAt(found, ["namespaced"]) ? "Namespaced" : "Cluster";
}

/** Lists a collection one page at a time. */
export async function* pagesOf(
  api: ApiClient,
  collection: Collection,
  pageSize: number,
  signal?: AbortSignal,
): AsyncGenerator<Page> {
  const call = { accept: acceptFor(collection, "PartialObjectMetadataList"), signal };
  let token = "";
  do {
    let page: unknown;
    try {
      page = await api.call(urlOf(collection, { limit: `${pageSize}`, continue: token }), call);
    } catch (error) {
      // A 410 means that the snapshot has expired.
      // Its Status serves as an empty page, whose token continues from the same key.
      page = hasCode(error, 410) ? error.status : undefined;
      if ([token, ""].includes(textAt(page, ["metadata", "continue"]))) throw error;
    }
    yield {
      items: listAt(page, ["items"]) as JsonObject[],
      resourceVersion: textAt(page, ["metadata", "resourceVersion"]),
    };
    token = textAt(page, ["metadata", "continue"]);
  } while (token !== "");
}
