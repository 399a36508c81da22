import { DNS_LABEL } from "../../base/formats/dns-name.js";
import { type JsonObject, textAt } from "../../base/json/values.js";
import { memoizedByText } from "../../base/memoized.js";
import { WatchedCache } from "../../engine/lookups/watched-cache.js";
import type { Override } from "../../engine/overrides/override.js";
import { clausesOf } from "../../engine/overrides/precedence.js";
import { OVERRIDES_PLAN } from "../../engine/overrides/stored.js";
import type { Kind, Registry } from "../../engine/registry/registry.js";
import type { WatchedOptions } from "../../k8s/cluster/watched-collection.js";
import { matchesSome } from "../../k8s/scope/namespace-glob.js";
import { FIELD_TYPE } from "../../rules/checks/rule.js";
import { readStored } from "../audit/cluster-overrides.js";

/** Whether an override that has begun or ended may bear on an object. */
export type Reach = (kind: Kind) => ((namespace: string) => boolean) | undefined;

function reachOf(overrides: readonly Override[]): Reach {
  const clauses = overrides.flatMap(clausesOf);
  return ({ validators }) => {
    const ids = validators.flatMap(({ rules }) => rules.map(({ id }) => id));
    const own = clauses.filter(({ id }) => ["*", FIELD_TYPE, ...ids].includes(id));
    if (own.length === 0) return undefined;
    return memoizedByText(DNS_LABEL.maxLength, (namespace) =>
      own.some(({ namespaces }) => !namespaces || matchesSome(namespaces, namespace)),
    );
  };
}

/** Keeps a registry's overrides equal to the cluster's, and tells which have begun or ended. */
export class WatchedOverrides {
  /** `undefined` if only overrides from files apply. */
  readonly watched: WatchedCache | undefined;
  readonly #registry: Registry;
  readonly #options: WatchedOptions;
  /** By the JSON of a name and a spec, so that a new status changes nothing. */
  #read = new Map<string, readonly Override[]>();
  #stored: readonly JsonObject[] | undefined;
  #inForce = new Set<Override>();

  constructor(registry: Registry, options: WatchedOptions) {
    const onChange = (): void => {
      this.#stored = Array.from(this.watched?.cache.values() ?? [], ({ fields }) => fields as JsonObject);
    };
    this.#registry = registry;
    this.#options = options;
    this.watched = registry.watchesOverrides
      ? new WatchedCache(OVERRIDES_PLAN, {
          ...options,
          onWrite: onChange,
          onRemove: onChange,
          onList: onChange,
        })
      : undefined;
  }

  /** Puts the latest overrides in force. It gives `undefined` if none has begun or ended since the last call. */
  update(): Reach | undefined {
    const { overrides } = this.#registry;
    if (this.#stored) overrides.follow(this.#readAll(this.#stored));
    this.#stored = undefined;
    const [before, now] = [this.#inForce, new Set(overrides.current.clauses.map(({ override }) => override))];
    this.#inForce = now;
    const changed = [...before, ...now].filter((one) => before.has(one) !== now.has(one));
    return changed.length === 0 ? undefined : reachOf(changed);
  }

  #readAll(stored: readonly JsonObject[]): Override[] {
    const warn = (why: string): void => this.#options.log.warn(`ignored: ${why}`);
    const entries = stored.map((object) => {
      const text = JSON.stringify([textAt(object, ["metadata", "name"]), object.spec]);
      return [text, this.#read.get(text) ?? readStored(this.#registry, object, warn)] as const;
    });
    this.#read = new Map(entries);
    return entries.flatMap(([, overrides]) => overrides);
  }
}
