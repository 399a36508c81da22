import { setTimeout as sleep } from "node:timers/promises";
import { type JsonObject, valueAt } from "../../base/json/values.js";
import { type ApiClient, ApiError } from "./api-client.js";
import { acceptFor, type Collection, urlOf } from "./listing.js";

const WATCH_SECONDS = 20;
const GRACE_SECONDS = 5;

export interface WatchEvent {
  readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  readonly object: JsonObject;
}

export interface WatchOptions {
  /** Without it, the watch starts with an event for each object that exists. */
  readonly resourceVersion?: string;
  /** The API server ends the watch after this long, so a connection that has gone silent is noticed. */
  readonly seconds?: number;
  readonly signal: AbortSignal;
  onOpen?(): void;
  onEvent(event: WatchEvent): void;
}

/** One watch. It resolves when the API server ends it, and rejects on an error, such as the 410 of a version too old. */
export function watch(api: ApiClient, collection: Collection, options: WatchOptions): Promise<void> {
  const { resourceVersion = "", seconds = WATCH_SECONDS, signal, onOpen, onEvent } = options;
  // Bookmarks with no resourceVersion would ask for a streamed list, which an API server on an older etcd refuses.
  const allowWatchBookmarks = `${resourceVersion !== ""}`;
  const query = { watch: "true", allowWatchBookmarks, resourceVersion, timeoutSeconds: `${seconds}` };
  const call = { accept: acceptFor(collection, "PartialObjectMetadata"), signal };
  return api.stream(urlOf(collection, query), call, (seconds + GRACE_SECONDS) * 1000, (event) => {
    if (event === undefined) onOpen?.();
    else if (valueAt(event, ["type"]) !== "ERROR") onEvent(event as WatchEvent);
    else
      throw new ApiError(
        Number(valueAt(event, ["object", "code"])),
        JSON.stringify(valueAt(event, ["object"])),
      );
  });
}

/** Calls `onChange` at each change, until `signal` is aborted. It needs the right to watch, and no other. */
export async function followChanges(
  api: ApiClient,
  collection: Collection,
  onChange: () => void,
  signal: AbortSignal,
): Promise<void> {
  let resourceVersion = "";
  function onEvent({ type, object }: WatchEvent): void {
    resourceVersion = valueAt(object, ["metadata", "resourceVersion"]) as string;
    if (type !== "BOOKMARK") onChange();
  }
  while (!signal.aborted) {
    // A failure is not reported here, because the reads that follow each change will meet and report it too.
    await watch(api, collection, { resourceVersion, signal, onEvent }).catch(() => {
      resourceVersion = "";
    });
    await sleep(1000, undefined, { ref: false });
  }
}
