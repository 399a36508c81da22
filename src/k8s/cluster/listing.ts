import { type JsonObject, listAt, textAt } from "../../base/json/values.js";
import { apiVersionOf } from "../identity.js";
import { type Answer, type ApiClient, type CallContext, hasCode } from "./api-client.js";

export interface Collection {
  readonly group: string;
  readonly version: string;
  readonly resource: string;
  /** `undefined` for every namespace. */
  readonly namespace?: string | undefined;
  /** Only the objects of this name. */
  readonly name?: string | undefined;
  readonly labelSelector?: string;
  readonly isMetadataOnly?: boolean;
}

export interface Page extends Pick<Answer, "time"> {
  readonly items: readonly JsonObject[];
  readonly resourceVersion: string;
}

export function pathOf(collection: Collection): string {
  const { group, namespace, resource } = collection;
  return `/${group === "" ? "api" : "apis"}/${apiVersionOf(collection)}${namespace === undefined ? "" : `/namespaces/${namespace}`}/${resource}`;
}

export function urlOf(collection: Collection, query: Readonly<Record<string, string>>): string {
  const [{ name, labelSelector }, parameters] = [collection, new URLSearchParams(query)];
  if (name !== undefined) parameters.set("fieldSelector", `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}`);
  if (labelSelector !== undefined) parameters.set("labelSelector", labelSelector);
  return `${pathOf(collection)}?${parameters}`;
}

/** The Accept header that asks for metadata alone. It has no fallback to plain JSON, which would bring whole objects. */
export function acceptFor({ isMetadataOnly }: Collection, partialKind: string): string | undefined {
  return isMetadataOnly ? `application/json;as=${partialKind};g=meta.k8s.io;v=v1` : undefined;
}

/** Lists a collection one page at a time. */
export async function* pagesOf(
  api: ApiClient,
  collection: Collection,
  pageSize: number,
  context: CallContext = {},
): AsyncGenerator<Page> {
  const call = { accept: acceptFor(collection, "PartialObjectMetadataList"), ...context };
  let token = "";
  do {
    const { value: page, time } = await api
      .exchange(urlOf(collection, { limit: `${pageSize}`, continue: token }), call)
      .catch((error: unknown): Answer => {
        // A 410 means that the snapshot has expired.
        // Its Status serves as an empty page, whose token continues from the same key.
        const value = hasCode(error, 410) ? error.status : undefined;
        if ([token, ""].includes(textAt(value, ["metadata", "continue"]))) throw error;
        return { value, time: Number.NaN };
      });
    yield {
      time,
      items: listAt(page, ["items"]) as JsonObject[],
      resourceVersion: textAt(page, ["metadata", "resourceVersion"]),
    };
    token = textAt(page, ["metadata", "continue"]);
  } while (token !== "");
}
