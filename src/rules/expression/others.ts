// What an expression says of the other objects that it reads, and how it asks for them.
import type { Path } from "../../k8s/field/path.js";
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";

export interface FieldRead {
  readonly path: Path;
  /** All that is below it counts too, as it does for `isSet`. */
  readonly isWhole: boolean;
}

/** Gives each object the keys under which it is found. */
export interface Index {
  /** Equal for indexes that give the same keys. */
  readonly source: string;
  readonly fields: readonly FieldRead[];
  keysOf(object: unknown): Iterable<string>;
}

/** A need for other objects, as it is known at load. The RBAC, the caches and their indexes follow from it. */
export interface Lookup {
  /** `undefined` for the kind that is being written. */
  readonly kind: KindName | undefined;
  /** `own` is the namespace of the object that is written, `given` one that the question names, and `all` is all. */
  readonly reach: "own" | "given" | "all";
  /** Where the rule gives them as constants. */
  readonly fixedNamespace?: string | undefined;
  readonly fixedName?: string | undefined;
  /** Without one, objects are found by name. */
  readonly index?: Index | undefined;
  /** What the rule reads of an object that it has found. */
  readonly fields: readonly FieldRead[];
  /** It finds the Namespace of the object that is written. A policy is given that one too. */
  readonly isOwnNamespace?: boolean;
}

export interface Question {
  readonly lookup: Lookup;
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
  readonly key?: string | undefined;
}

export interface OtherObject {
  readonly namespace: string;
  readonly name: string;
  /** The object, less the fields that no rule reads. */
  readonly fields: unknown;
}

/** The other objects, as one write sees them. */
export interface Others {
  /** A check runs only if all of its lookups can be answered. */
  knows(lookup: Lookup): boolean;
  find(question: Question): Iterable<OtherObject>;
  /** The latest answers that a verdict rests on. A server confirms them before it refuses. */
  readonly grounds: readonly Question[];
  relyOn(question: Question): void;
  forgetGrounds(): void;
  /** The latest object among the grounds that was found by a key, such as `Ingress shop/web`. */
  lastFound(): string | undefined;
}

export const NO_OTHERS: Others = {
  knows: () => false,
  find: () => [],
  grounds: [],
  relyOn: () => {},
  forgetGrounds: () => {},
  lastFound: () => undefined,
};
