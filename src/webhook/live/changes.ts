// Confirms an answer that depends on many objects. Listing them again would take too long, so only what has changed is read.
import { setTimeout as sleep } from "node:timers/promises";
import { textAt } from "../../base/json/values.js";
import { Cache } from "../../engine/lookups/cache.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { type Collection, type Page, pagesOf } from "../../k8s/cluster/listing.js";
import { type WatchEvent, watch } from "../../k8s/cluster/watch.js";
import { identityOf } from "../../k8s/identity.js";

/** The shortest watch that an API server offers. */
const WATCH_SECONDS = 1;

export type Findable = Pick<Cache, "find">;

/** A cache, and the version of its collection up to which it has every change. */
export interface Snapshot {
  readonly cache: Cache;
  readonly collection: Collection;
  readonly resourceVersion: string;
}

function isAtLeast(version: string, other: string): boolean {
  return /^\d+$/.test(version + other) && BigInt(version) >= BigInt(other);
}

/**
 * Calls `onChange` for every change that the API server has stored since the snapshot. They have all come once one is
 * as new as a list, or once a whole watch has brought none.
 */
async function readChanges(
  api: ApiClient,
  { collection, resourceVersion: start }: Snapshot,
  signal: AbortSignal,
  onChange: (event: WatchEvent) => void,
): Promise<void> {
  const { resourceVersion: latest } = (await pagesOf(api, collection, 1, { signal }).next()).value as Page;
  let resourceVersion = start;
  while (!isAtLeast(resourceVersion, latest)) {
    const [before, openedAt] = [resourceVersion, performance.now()];
    await watch(api, collection, {
      resourceVersion,
      seconds: WATCH_SECONDS,
      signal,
      onEvent(event) {
        if (event.type !== "BOOKMARK") onChange(event);
        resourceVersion = textAt(event.object, ["metadata", "resourceVersion"]);
        return isAtLeast(resourceVersion, latest);
      },
    });
    if (resourceVersion !== before) continue;
    // An API server that is stopping ends a watch early, which shows nothing.
    if (performance.now() - openedAt >= WATCH_SECONDS * 900) return;
    await sleep(100);
  }
}

/** The objects as they are now. The snapshot's cache is left as it is, and may go on changing meanwhile. */
export async function withChanges(
  api: ApiClient,
  snapshot: Snapshot,
  signal: AbortSignal,
): Promise<Findable> {
  const { cache } = snapshot;
  const [changed, names] = [new Cache(cache.plan), new Set<string>()];
  await readChanges(api, snapshot, signal, ({ type, object }) => {
    const identity = identityOf(object);
    names.add(`${identity.namespace}/${identity.name}`);
    if (type === "DELETED") changed.remove(identity);
    else changed.put(object, identity);
  });
  return {
    *find(query) {
      yield* changed.find(query);
      for (const one of cache.find(query)) if (!names.has(`${one.namespace}/${one.name}`)) yield one;
    },
  };
}
