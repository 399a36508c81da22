// Confirms an answer that depends on many objects. Listing them again would take too long, so only what has changed is read.

import { Cache } from "../../engine/lookups/cache.js";
import type { Snapshot } from "../../engine/lookups/watched-cache.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { measuredWatch, SHORT_WATCH_SECONDS } from "../../k8s/cluster/measured-watch.js";
import type { WatchEvent } from "../../k8s/cluster/watch.js";
import { identityOf } from "../../k8s/identity.js";
import { Deadline } from "./deadline.js";

export type Findable = Pick<Cache, "find">;

/** Calls `onEvent` for every change that the API server has stored since the snapshot. */
async function readChanges(
  api: ApiClient,
  snapshot: Snapshot,
  onEvent: (event: WatchEvent) => void,
): Promise<void> {
  const deadline = new Deadline();
  const { signal } = deadline;
  let { resourceVersion } = snapshot;
  let isComplete = false;
  function onComplete(): void {
    isComplete = true;
    deadline.end();
  }
  try {
    while (!isComplete) {
      const options = { resourceVersion, seconds: SHORT_WATCH_SECONDS, signal, onEvent, onComplete };
      resourceVersion = await measuredWatch(api, snapshot.collection, options);
    }
  } catch (error) {
    if (!isComplete) throw error;
  } finally {
    deadline.end();
  }
}

/** The objects as they are now. The snapshot's cache is left as it is, and may go on changing meanwhile. */
export async function withChanges(api: ApiClient, snapshot: Snapshot): Promise<Findable> {
  const { cache } = snapshot;
  const [changed, names] = [new Cache(cache.plan), new Set<string>()];
  await readChanges(api, snapshot, ({ type, object }) => {
    if (type === "BOOKMARK") return;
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
