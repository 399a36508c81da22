import { isDnsLabel } from "../../base/formats/dns-name.js";
import { textAt } from "../../base/json/values.js";
import { shorten } from "../../base/text/printing.js";
import { MAX_NAME_LENGTH } from "../../k8s/field/status.js";
import { isCore, type KindName } from "../../k8s/scope/kubernetes-kinds.js";
import type { Lookups, OtherObject, Query } from "../../rules/js/lookups.js";
import type { Lookup } from "../../rules/tree/lookup.js";
import { namespaceOf, type Write } from "../write.js";
import type { BoundLookup, CacheQuery } from "./bound-lookup.js";
import type { ObjectName } from "./cache-plan.js";
import type { Caches } from "./caches.js";

/** A loop stops at the item that decides it, so the latest queries are the ones that matter. */
const MAX_DECISIVE = 8;
/** Longer than any name in practice, and short enough for a URL. Only a few kinds allow more than 253. */
const LONGEST_NAME = 1024;

export interface WrittenObject extends ObjectName {
  readonly kind: Pick<KindName, "group" | "kind">;
}

export function describeObject({ kind }: WrittenObject["kind"], { namespace, name }: ObjectName): string {
  return `${kind} ${namespace && `${namespace}/`}${shorten(name, MAX_NAME_LENGTH)}`;
}

/** A name that no object can have is never sent to an API server, which would answer with an error and not with "none". */
function canExist(namespace: string | undefined, name: string | undefined): boolean {
  const isName = name === undefined || (name.length <= LONGEST_NAME && !/^\.{0,2}$|[/%]/.test(name));
  return isName && (namespace === undefined || isDnsLabel(namespace));
}

/** Answers the queries of one validator during one write, from the caches. */
export class WriteLookups implements Lookups {
  decisive: readonly Query[] = [];
  readonly written: WrittenObject;
  readonly #caches: Caches;
  readonly #bound: ReadonlyMap<Lookup, BoundLookup>;
  readonly #write: Write;

  constructor(caches: Caches, bound: ReadonlyMap<Lookup, BoundLookup>, write: Write) {
    const { kind, object, name } = write;
    this.#caches = caches;
    this.#bound = bound;
    this.#write = write;
    this.written = {
      kind: { group: kind.group, kind: kind.kind },
      namespace: kind.scope === "Cluster" ? "" : namespaceOf(write),
      name: name ?? textAt(object, ["metadata", "name"]),
    };
  }

  get namespace(): string {
    return this.written.namespace;
  }

  canAnswer(lookup: Lookup): boolean {
    const bound = this.#bound.get(lookup);
    return bound !== undefined && this.#caches.canAnswer(bound, this.written.namespace);
  }

  /** Gives `undefined` for a query whose answer can only be "none". */
  cacheQueryOf(query: Query): CacheQuery | undefined {
    const [{ written }, lookup] = [this, this.#bound.get(query.lookup) as BoundLookup];
    // As in Kubernetes, a Namespace is in itself.
    const own = isCore(written.kind, "Namespace") ? written.name : written.namespace;
    const wanted = query.namespace ?? (lookup.isPerNamespace ? own : undefined);
    const target = lookup.targets.find((one) => one.namespace === undefined || one.namespace === wanted);
    const namespace = lookup.kind.scope === "Cluster" ? undefined : wanted;
    const name = lookup.isOwnNamespace ? written.namespace : query.name;
    const mustExist =
      lookup.isOwnNamespace || (this.#findsItself(lookup) && this.#isItself(lookup, namespace ?? "", name));
    return target && canExist(namespace, name)
      ? { lookup, target, namespace, name, key: query.key, mustExist }
      : undefined;
  }

  /** An object is not among its own others, except that a connection finds it, and so does a delete that asks for it by name. */
  #findsItself({ isOwnName }: Lookup): boolean {
    const { operation, subresource } = this.#write;
    return (
      operation === "CONNECT" ||
      (isOwnName === true && (operation === "DELETE" || subresource === "eviction"))
    );
  }

  #isItself({ kind }: BoundLookup, namespace: string, name: string | undefined): boolean {
    const { written } = this;
    return (
      name === written.name &&
      namespace === written.namespace &&
      kind.kind === written.kind.kind &&
      kind.group === written.kind.group
    );
  }

  *find(query: Query): Generator<OtherObject> {
    const cacheQuery = this.cacheQueryOf(query);
    if (cacheQuery === undefined) return;
    const { lookup } = cacheQuery;
    for (const other of this.#caches.find(cacheQuery))
      if (!this.#isItself(lookup, other.namespace, other.name) || this.#findsItself(lookup)) yield other;
  }

  markDecisive(query: Query): void {
    this.decisive = [...this.decisive.slice(1 - MAX_DECISIVE), query];
  }

  forgetDecisive(): void {
    this.decisive = [];
  }

  lastFound(): string | undefined {
    const found = this.decisive.findLast(({ key, name }) => key !== undefined && name !== undefined);
    return found && describeObject(found.lookup.kind ?? this.written.kind, found as ObjectName);
  }

  /** The decisive queries, in the form in which a server can confirm them. */
  decisiveQueries(): CacheQuery[] {
    return this.decisive.flatMap((query) => this.cacheQueryOf(query) ?? []);
  }
}
