// That an event arrives says nothing of how old it is, so freshness is measured against the API server.
import { setTimeout as sleep } from "node:timers/promises";
import { textAt } from "../../base/json/values.js";
import type { ApiClient } from "./api-client.js";
import { type Collection, pagesOf } from "./listing.js";
import { type WatchOptions, watch } from "./watch.js";

/** The shortest watch that an API server offers. */
export const SHORT_WATCH_SECONDS = 1;

export interface MeasuredWatchOptions extends WatchOptions {
  readonly resourceVersion: string;
  readonly seconds: number;
  /** Every change that was stored before the watch was asked for has now come. It may be called more than once. */
  onComplete(): void;
}

/**
 * A watch that tells when it has caught up: once it has reached the version of a list that is made beside it, or once it
 * has run to its end with no change. A quiet kind may never reach that version, which counts the writes of all kinds.
 * Gives the version that it has reached.
 */
export async function measuredWatch(
  api: ApiClient,
  collection: Collection,
  options: MeasuredWatchOptions,
): Promise<string> {
  const { seconds, signal, onEvent, onComplete } = options;
  const askedAt = performance.now();
  let [reached, latest, hasChanges] = [options.resourceVersion, "", false];
  function compare(): void {
    if (/^\d+ \d+$/.test(`${reached} ${latest}`) && BigInt(reached) >= BigInt(latest)) onComplete();
  }

  // A fault of this list is not reported. Its cache grows old, and the list that follows then reports it.
  pagesOf(api, collection, 1, { signal })
    .next()
    .then(({ value }) => {
      latest = value.resourceVersion;
      compare();
    })
    .catch(() => {});
  await watch(api, collection, {
    ...options,
    onEvent(event) {
      onEvent(event);
      hasChanges ||= event.type !== "BOOKMARK";
      reached = textAt(event.object, ["metadata", "resourceVersion"]);
      compare();
    },
  });
  // An API server that is stopping ends each watch at once, which shows nothing.
  if (performance.now() - askedAt < seconds * 900) await sleep(100);
  else if (!hasChanges) onComplete();
  return reached;
}
