import type { Path } from "../../k8s/field/path.js";
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";
import type { Expression } from "./nodes.js";

/** A field of another object, which its cache must keep. */
export interface CachedField {
  readonly path: Path;
  /** All that is below the field is read too, as it is by `isSet`. */
  readonly isWhole: boolean;
}

/** One way to make keys of an object: from `values`, at each item where `applies` is true. */
export interface KeyDefinition {
  readonly values: readonly Expression[];
  readonly applies: Expression;
}

/** Gives each object the keys under which a cache finds it. */
export type Index = readonly KeyDefinition[];

/** A rule's reading of other objects, as it is known at load. The RBAC, the caches and their indexes follow from it. */
export interface Lookup {
  /** `undefined` for the kind that is being written. */
  readonly kind: KindName | undefined;
  /** Where it looks: in the written object's `own` namespace, in one that is `given`, or in `all`. */
  readonly reach: "own" | "given" | "all";
  /** Set where the rule gives the namespace or the name as a constant. */
  readonly fixedNamespace?: string | undefined;
  readonly fixedName?: string | undefined;
  /** Without an index, objects are found by name. */
  readonly index?: Index | undefined;
  /** What the rule reads of an object that it has found. */
  readonly fields: readonly CachedField[];
  /** It finds the Namespace of the object that is written. A policy is given that one too. */
  readonly isOwnNamespace?: boolean;
  /** The name that it asks for is that of the object that is written. */
  readonly isOwnName?: boolean | undefined;
}
