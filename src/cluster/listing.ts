import { apiVersionOf } from "../formats/identity.js";
import { type JsonObject, listAt, textAt } from "../formats/json.js";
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

/** Asks discovery, which everyone may read: a list would answer 403 for an absent CRD too. */
export async function isServed(api: ApiClient, collection: Collection): Promise<boolean> {
  const resources = listAt(await api.find(groupPath(collection)), ["resources"]);
  return resources.some((resource) => textAt(resource, ["name"]) === collection.resource);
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
