import type { Logger } from "pino";
import type { JsonObject } from "../../base/json/values.js";
import { memoized } from "../../base/memoized.js";
import { WatchedCache } from "../../engine/lookups/watched-cache.js";
import { errorsText, overrideIn, type Reading } from "../../engine/overrides/override.js";
import { OVERRIDES_PLAN } from "../../engine/overrides/stored.js";
import type { Registry } from "../../engine/registry/registry.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { identityOf } from "../../k8s/identity.js";
import { StatusWriter } from "./status-writer.js";

/** Keeps a registry's overrides equal to the RuleOverrides in a cluster. */
export class OverrideFollower {
  hasListed = false;
  /** The objects that are in force, or have expired. */
  accepted: readonly JsonObject[] = [];
  ignoredCount = 0;
  readonly #registry: Registry;
  readonly #watched: WatchedCache;
  readonly #statuses: StatusWriter;
  readonly #read: (object: JsonObject) => Reading;
  #pending: NodeJS.Immediate | undefined;
  #updatedAt = performance.now();

  constructor(registry: Registry, api: ApiClient, log: Logger) {
    const onChange = (): void => {
      // The events that arrive together are taken together.
      this.#pending ??= setImmediate(() => this.#update());
    };
    this.#registry = registry;
    this.#watched = new WatchedCache(OVERRIDES_PLAN, {
      api,
      log,
      onWrite: onChange,
      onRemove: onChange,
      onList: onChange,
    });
    this.#statuses = new StatusWriter(api, log);
    this.#read = memoized((object) => {
      const reading = registry.readOverride(object);
      if ("errors" in reading)
        log.warn(
          { override: identityOf(object).name, error: errorsText(reading.errors) },
          "an override is ignored",
        );
      return reading;
    });
  }

  /** An API server that is starting may not serve the CRD yet, so the last overrides hold then too, and grow old. */
  get ageSeconds(): number {
    return this.#watched.collection ? this.#watched.ageSeconds : (performance.now() - this.#updatedAt) / 1000;
  }

  /** Gives a function that stops it. */
  start(): () => void {
    const running = new AbortController();
    void this.#watched.run(running.signal);
    void this.#statuses.run(running.signal);
    return () => running.abort();
  }

  whyUnready(): string | undefined {
    const { hasStarted, collection, fault } = this.#watched;
    if (this.hasListed) return undefined;
    if (hasStarted && !collection)
      return "the cluster has no RuleOverride: apply what `fieldgate manifests crd` prints";
    return fault.text ?? "listing the overrides";
  }

  #update(): void {
    const objects = Array.from(this.#watched.cache.values(), ({ fields }) => fields as JsonObject);
    this.#registry.overrides.follow(objects.map(this.#read).flatMap(overrideIn));
    this.accepted = objects.filter((object) => "override" in this.#read(object));
    this.ignoredCount = objects.length - this.accepted.length;
    this.hasListed = true;
    this.#pending = undefined;
    this.#updatedAt = performance.now();
    this.#statuses.want(new Map(objects.map((object) => [object, this.#read(object)])));
  }
}
