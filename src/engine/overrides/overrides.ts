import { DNS_LABEL } from "../../base/formats/dns-name.js";
import { matchesSome } from "../../k8s/scope/namespace-glob.js";
import type { Override } from "./override.js";
import { byPrecedence, type Clause, clausesOf } from "./precedence.js";

const MAX_NAMESPACES = 10_000;

/** The clauses that can apply in one namespace, by precedence. */
export interface NamespaceClauses {
  readonly all: readonly Clause[];
  /** The rule ids, or `*`, for which one of them gives a parameter. */
  readonly idsWithParams: ReadonlySet<string>;
  readonly readsLabels: boolean;
}

const NONE: NamespaceClauses = { all: [], idsWithParams: new Set(), readsLabels: false };

/** What holds until an override expires or changes. */
interface Current {
  readonly clauses: readonly Clause[];
  readonly until: number;
  readonly byNamespace: Map<string, NamespaceClauses>;
}

/** The overrides in force. One that expires drops out by the clock alone. */
export class Overrides {
  /** From files and from `except`. */
  readonly fixed: readonly Override[];
  #ofCluster: readonly Override[] = [];
  #current: Current | undefined;

  constructor(fixed: readonly Override[]) {
    this.fixed = fixed;
  }

  /** Expired ones too. */
  get all(): Override[] {
    return [...this.fixed, ...this.#ofCluster];
  }

  get clauses(): readonly Clause[] {
    return this.#now().clauses;
  }

  /** Replaces the overrides that are objects in a cluster. */
  follow(ofCluster: readonly Override[]): void {
    this.#ofCluster = ofCluster;
    this.#current = undefined;
  }

  /** `namespace` is `""` for an object that is in none. */
  in(namespace: string): NamespaceClauses {
    const { clauses, byNamespace } = this.#now();
    if (clauses.length === 0) return NONE;
    const known = byNamespace.get(namespace);
    if (known !== undefined) return known;
    const all = clauses.filter(({ namespaces, namespaceLabels }) =>
      namespace === ""
        ? !namespaces && namespaceLabels.length === 0
        : !namespaces || matchesSome(namespaces, namespace),
    );
    const found = {
      all,
      idsWithParams: new Set(all.filter(({ override }) => override.params).map(({ id }) => id)),
      readsLabels: all.some(({ namespaceLabels }) => namespaceLabels.length > 0),
    };
    if (byNamespace.size === MAX_NAMESPACES) byNamespace.clear();
    // A caller may make up a namespace of any length.
    if (namespace.length <= DNS_LABEL.maxLength) byNamespace.set(namespace, found);
    return found;
  }

  #now(): Current {
    const known = this.#current;
    if (known && (known.until === Number.POSITIVE_INFINITY || Date.now() < known.until)) return known;
    const now = Date.now();
    const lasting = this.all.filter(({ expiresAt }) => expiresAt > now);
    this.#current = {
      clauses: lasting.flatMap(clausesOf).sort(byPrecedence),
      until: lasting.reduce((first, { expiresAt }) => Math.min(first, expiresAt), Number.POSITIVE_INFINITY),
      byNamespace: new Map(),
    };
    return this.#current;
  }
}
