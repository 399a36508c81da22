import { textAt } from "../../base/json/values.js";
import type { Index, OtherObject } from "../../rules/expression/others.js";
import { type KeptFields, keep, keptFields } from "./kept-fields.js";
import type { Need, Reading, Selected } from "./need.js";

export interface ObjectName {
  /** `""` for a cluster-scoped object. */
  readonly namespace: string;
  readonly name: string;
}

/** What is held of one object. */
export interface Entry extends OtherObject {
  /** Its keys in all the indexes of its source. */
  readonly keys: readonly string[];
  readonly uid: string;
  readonly resourceVersion: string;
}

const NO_FIELDS = Object.freeze({});
const NO_KEYS: readonly string[] = Object.freeze([]);

/** Some objects, and all that the rules need of them. */
export class Source {
  readonly selected: Selected;
  readonly needs: readonly Need[];
  readonly #kept: KeptFields;
  /** One need for each distinct index. A key starts with the position of its index here. */
  readonly #indexed: Need[] = [];
  readonly #positions = new Map<Need, number>();

  constructor(selected: Selected, needs: readonly Need[]) {
    this.selected = selected;
    this.needs = needs;
    this.#kept = keptFields(needs.flatMap(({ lookup }) => lookup.fields));
    const identityOf = ({ lookup, isPerNamespace, isClaimed }: Need): string =>
      `${isPerNamespace} ${isClaimed} ${lookup.index?.source}`;
    for (const need of needs.filter(({ lookup }) => lookup.index)) {
      const at = this.#indexed.findIndex((one) => identityOf(one) === identityOf(need));
      this.#positions.set(need, at < 0 ? this.#indexed.push(need) - 1 : at);
    }
  }

  entryOf(object: unknown, { namespace, name }: ObjectName): Entry {
    const keys = this.#indexed.flatMap((need) =>
      Array.from((need.lookup.index as Index).keysOf(object), (key) => this.keyOf({ need, namespace, key })),
    );
    return {
      namespace,
      name,
      fields: this.#kept.named.size > 0 || this.#kept.isWhole ? keep(object, this.#kept) : NO_FIELDS,
      keys: keys.length === 0 ? NO_KEYS : keys,
      uid: textAt(object, ["metadata", "uid"]),
      resourceVersion: textAt(object, ["metadata", "resourceVersion"]),
    };
  }

  keyOf({ need, namespace, key }: Pick<Reading, "need" | "namespace" | "key">): string {
    // Joined, which gives one flat string. A template would keep its parts alive.
    return [this.#positions.get(need), need.isPerNamespace ? namespace : "", key].join(" ");
  }

  /** For a key that must be unique: a text that names it alike in every replica. */
  claimOf(key: string): string | undefined {
    const { isClaimed, kind, lookup } = this.#indexed[Number.parseInt(key, 10)] as Need;
    return isClaimed
      ? JSON.stringify([kind.group, kind.kind, lookup.index?.source, key.slice(key.indexOf(" ") + 1)])
      : undefined;
  }
}

/** Needs that select the same objects share a source. */
export function sourcesOf(needs: readonly Need[]): Source[] {
  const all = new Map(needs.flatMap(({ selected }) => selected.map((one) => [one.id, one] as const)));
  return [...all.values()].map(
    (one) =>
      new Source(
        one,
        needs.filter(({ selected }) => selected.some(({ id }) => id === one.id)),
      ),
  );
}
