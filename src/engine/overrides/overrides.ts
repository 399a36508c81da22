import { groupedBy } from "../../base/distinct.js";
import { DNS_LABEL } from "../../base/formats/dns-name.js";
import { isObject, own } from "../../base/json/values.js";
import { meets } from "../../k8s/scope/label-selector.js";
import { matchesSome } from "../../k8s/scope/namespace-glob.js";
import type { Validator } from "../../rules/validator/validator.js";
import type { Override } from "./override.js";
import { byPrecedence, type Clause, clausesOf } from "./precedence.js";

const MAX_NAMESPACES = 10_000;

/** The clauses that can apply in one namespace. */
export interface NamespaceClauses {
  readonly isEmpty: boolean;
  /** The validators to which they give a parameter. */
  readonly withParams: ReadonlySet<Validator>;
  /** Those that select by the labels of the namespace. */
  readonly selecting: readonly Clause[];
  /** Those that an object with these labels meets, by precedence. */
  meeting(labels: unknown): readonly Clause[];
  /** Only those that give a parameter. A valid write needs no others. */
  readonly ofParams?: NamespaceClauses;
}

/** `namespace` is `""` for an object that is in none. */
function isFor({ namespaces, namespaceLabels }: Clause, namespace: string): boolean {
  if (namespace === "") return !namespaces && namespaceLabels.length === 0;
  return !namespaces || matchesSome(namespaces, namespace);
}

/** The clauses that hold until an override expires or changes, indexed so that a write meets few of them. */
class Current {
  readonly clauses: readonly Clause[];
  readonly until: number;
  /** By the key and the value of their first label. */
  readonly #byLabel: readonly (readonly [key: string, ReadonlyMap<unknown, Clause[]>])[];
  readonly #byNamespace = new Map<string, NamespaceClauses>();

  constructor(overrides: readonly Override[]) {
    this.clauses = overrides.flatMap(clausesOf).sort(byPrecedence);
    this.until = overrides.reduce(
      (first, { expiresAt }) => Math.min(first, expiresAt),
      Number.POSITIVE_INFINITY,
    );
    const byKey = groupedBy(
      this.clauses.filter(({ labels }) => labels.length > 0),
      ({ labels }) => labels[0]?.key as string,
    );
    this.#byLabel = Array.from(byKey, ([key, some]) => [
      key,
      groupedBy(some, ({ labels }) => labels[0]?.values?.[0]),
    ]);
  }

  in(namespace: string): NamespaceClauses {
    const known = this.#byNamespace.get(namespace);
    if (known !== undefined) return known;
    const found = {
      ...this.#find(namespace, () => true),
      ofParams: this.#find(namespace, ({ override }) => override.values.size > 0),
    };
    if (this.#byNamespace.size === MAX_NAMESPACES) this.#byNamespace.clear();
    // A caller may make up a namespace of any length.
    if (namespace.length <= DNS_LABEL.maxLength) this.#byNamespace.set(namespace, found);
    return found;
  }

  #find(namespace: string, isWanted: (clause: Clause) => boolean): NamespaceClauses {
    const applies = (clause: Clause): boolean => isWanted(clause) && isFor(clause, namespace);
    const all = this.clauses.filter(applies);
    const unlabelled = all.filter(({ labels }) => labels.length === 0);
    return {
      isEmpty: all.length === 0,
      withParams: new Set(all.flatMap(({ override }) => [...override.values.keys()])),
      selecting: all.filter(({ namespaceLabels }) => namespaceLabels.length > 0),
      meeting: (labels) => {
        if (unlabelled.length === all.length) return unlabelled;
        const near = isObject(labels)
          ? this.#byLabel.flatMap(([key, byValue]) => byValue.get(own(labels, key)) ?? [])
          : [];
        const met = near.filter((clause) => applies(clause) && meets(clause.labels, labels));
        return met.length === 0 ? unlabelled : [...unlabelled, ...met].sort(byPrecedence);
      },
    };
  }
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

  get current(): Current {
    const known = this.#current;
    if (known && (known.until === Number.POSITIVE_INFINITY || Date.now() < known.until)) return known;
    const now = Date.now();
    this.#current = new Current(this.all.filter(({ expiresAt }) => expiresAt > now));
    return this.#current;
  }

  /** Replaces the overrides that are objects in a cluster. */
  follow(ofCluster: readonly Override[]): void {
    this.#ofCluster = ofCluster;
    this.#current = undefined;
  }
}
