// How generated code reads other objects. The engine answers, from its caches.
import type { Lookup } from "../tree/lookup.js";

/** A lookup, with its namespace, name or key filled in for one write. */
export interface Query {
  readonly lookup: Lookup;
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
  readonly key?: string | undefined;
}

export interface OtherObject {
  /** `""` for a cluster-scoped object. */
  readonly namespace: string;
  readonly name: string;
  /** The object, without the fields that no rule reads. */
  readonly fields: unknown;
}

/** The other objects, as one validator sees them during one write. */
export interface Lookups {
  /** That of the object that is written. */
  readonly namespace: string;
  /** A check runs only if all of its lookups can be answered. */
  canAnswer(lookup: Lookup): boolean;
  find(query: Query): Iterable<OtherObject>;
  /** The latest queries whose answers decided something. A server confirms them before it refuses a write. */
  readonly decisive: readonly Query[];
  markDecisive(query: Query): void;
  forgetDecisive(): void;
  /** The latest object that a decisive query found by a key, such as `Ingress shop/web`. */
  lastFound(): string | undefined;
}

export const NO_LOOKUPS: Lookups = {
  namespace: "",
  canAnswer: () => false,
  find: () => [],
  decisive: [],
  markDecisive: () => {},
  forgetDecisive: () => {},
  lastFound: () => undefined,
};
