import { type Packed, Packer } from "../../base/json/packer.js";
import { type JsonObject, textAt } from "../../base/json/values.js";
import { resourceName } from "../../engine/lookups/bound-lookup.js";
import { pagesOf } from "../../k8s/cluster/listing.js";
import type { Turns } from "../../k8s/cluster/turns.js";
import type { WatchEvent } from "../../k8s/cluster/watch.js";
import {
  type Position,
  WatchedCollection,
  type WatchedOptions,
} from "../../k8s/cluster/watched-collection.js";
import { isCore } from "../../k8s/scope/kubernetes-kinds.js";
import type { Ledger } from "../audit/ledger.js";
import type { AuditScope, AuditTarget } from "../audit/plan.js";
import { judgeStored, subjectOf } from "../audit/results.js";
import type { WatchedLookups } from "./watched-lookups.js";

/** An object as it was last seen, so that it can be judged again with no call to the API server. */
export interface Held {
  readonly packed: Packed<JsonObject>;
  /** A Namespace is in itself. */
  readonly namespace: string;
  /** What its rules have looked up. */
  readonly reads: readonly string[];
}

export interface KindOptions extends WatchedOptions {
  readonly scope: AuditScope;
  readonly lookups: WatchedLookups;
  readonly ledger: Ledger;
  /** Limits how many kinds are listed at once. */
  readonly lists: Turns;
  onList(): void;
}

/** Judges each object of one kind as it is listed or changes. */
export class WatchedKind extends WatchedCollection {
  readonly target: AuditTarget;
  /** By uid. */
  readonly held = new Map<string, Held>();
  readonly #options: KindOptions;
  readonly #packer = new Packer<JsonObject>();

  constructor(target: AuditTarget, options: KindOptions) {
    super({ resource: resourceName(target.kind), namespace: target.collection.namespace }, options);
    this.target = target;
    this.#options = options;
  }

  judgeAgain(uid: string): void {
    const packed = this.held.get(uid)?.packed;
    if (packed !== undefined) this.#judge(this.#packer.unpack(packed), packed);
  }

  forget(uids: Iterable<string>): void {
    for (const uid of uids) {
      const packed = this.held.get(uid)?.packed;
      if (packed !== undefined)
        this.#options.ledger.put(subjectOf(this.target, this.#packer.unpack(packed)), undefined);
      this.held.delete(uid);
    }
  }

  protected async list(signal: AbortSignal): Promise<Position> {
    const [{ api, scope, lists, onList }, { collection }] = [this.#options, this.target];
    const unseen = new Set(this.held.keys());
    let first: string | undefined;
    await lists.take({ tenant: "", rank: 0 }, signal);
    try {
      for await (const { items, resourceVersion } of pagesOf(api, collection, scope.pageSize, { signal })) {
        first ??= resourceVersion;
        for (const item of items) unseen.delete(this.#judge(item));
      }
    } finally {
      lists.release();
    }
    this.forget(unseen);
    onList();
    return { collection, resourceVersion: first as string };
  }

  protected apply({ type, object }: WatchEvent): void {
    if (type === "DELETED") this.forget([textAt(object, ["metadata", "uid"])]);
    else this.#judge(object);
  }

  /** Gives the object's uid. */
  #judge(item: JsonObject, packed = this.#packer.pack(item)): string {
    const [{ scope, lookups, ledger }, subject] = [this.#options, subjectOf(this.target, item)];
    const reads = new Set<string>();
    ledger.put(subject, judgeStored(this.target, item, lookups.recordingIn(reads), scope));
    const namespace = isCore(subject, "Namespace") ? subject.name : subject.namespace;
    this.held.set(subject.uid, { packed, namespace, reads: [...reads] });
    return subject.uid;
  }
}
