import { apiVersionOf } from "../formats/identity.js";
import { type JsonObject, listAt, textAt, valueAt } from "../formats/json.js";
import { type ApiClient, ApiError } from "./api-client.js";

export interface Collection {
  readonly group: string;
  readonly version: string;
  readonly resource: string;
  /** `undefined` for every namespace. */
  readonly namespace?: string | undefined;
}

function groupPath(collection: Collection): string {
  return `/${collection.group === "" ? "api" : "apis"}/${apiVersionOf(collection)}`;
}

/** Gives `undefined` if it is not served. Asks discovery, which everyone may read: a list would answer 403 for an absent CRD too. */
export async function servedScope(
  api: ApiClient,
  collection: Collection,
): Promise<"Namespaced" | "Cluster" | undefined> {
  const resources = listAt(await api.find(groupPath(collection)), ["resources"]);
  const found = resources.find((resource) => textAt(resource, ["name"]) === collection.resource);
  return found === undefined ? undefined : valueAt(found, ["namespaced"]) ? "Namespaced" : "Cluster";
}

/** Lists a collection one page at a time. */
export async function* pagesOf(
  api: ApiClient,
  collection: Collection,
  pageSize: number,
): AsyncGenerator<readonly JsonObject[]> {
  const { namespace, resource } = collection;
  const path = `${groupPath(collection)}${namespace === undefined ? "" : `/namespaces/${namespace}`}/${resource}`;
  let token = "";
  do {
    let page: unknown;
    try {
      page = await api.call(`${path}?${new URLSearchParams({ limit: `${pageSize}`, continue: token })}`);
    } catch (error) {
      // The snapshot is gone. Its Status is a page with no items, whose token goes on from the same key.
      page = error instanceof ApiError && error.code === 410 ? error.status : undefined;
      if ([token, ""].includes(textAt(page, ["metadata", "continue"]))) throw error;
    }
    yield listAt(page, ["items"]) as JsonObject[];
    token = textAt(page, ["metadata", "continue"]);
  } while (token !== "");
}
