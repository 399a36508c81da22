// What a rule can read besides the object.
import type { z } from "zod";
import { type KindName, scopeOfKind } from "../../k8s/scope/kubernetes-kinds.js";
import type { User } from "../checks/rule.js";
import { deferErrors } from "../language/mistake.js";
import type { Condition, Field, Named, Operand, Selected } from "../language/types.js";
import { wrap } from "../language/wrap.js";
import { namespaceLabels } from "../operators/other-objects.js";
import type { Metadata } from "../schema/built-in-shapes.js";
import { propertyOf, type RootFields } from "../tree/fields.js";
import { objectsFor } from "./objects.js";

type Declared<T> = T extends { metadata?: infer Own } ? Named<NonNullable<Own>> : unknown;

type WithMetadata<T> = Omit<T, "metadata"> & { metadata: Omit<Metadata, keyof Declared<T>> & Declared<T> };

/** The fields of an object with this schema. */
export type FieldsOf<Schema extends z.ZodObject> = Field<WithMetadata<Named<z.output<Schema>>>>;

/** A kind whose objects a rule reads. They are read in the first of its versions that the cluster serves. */
export interface OtherKind<Schema extends z.ZodObject = z.ZodObject<Record<never, never>>> extends KindName {
  /** The types of the fields that rules read. `metadata` is built in. */
  readonly schema?: Schema;
}

/** Some other objects. The object that is created or updated is never among them. */
export interface Matches<Fields> {
  /** Whether there is one, or one that passes the test. */
  exists(test?: (other: Fields) => Selected<boolean>): Condition;
  count(test?: (other: Fields) => Selected<boolean>): Field<number>;
}

export interface InNamespace {
  /** Where to look. If it is left out or not set, that is the namespace of the object that is written. */
  readonly namespace?: Operand<string>;
}

export interface InNamespaces extends InNamespace {
  readonly allNamespaces?: boolean;
}

type Key = string | number;
type NoFields = z.ZodObject<Record<never, never>>;

export interface Objects {
  /** The object of this name. */
  named<Schema extends z.ZodObject = NoFields>(
    kind: OtherKind<Schema>,
    name: Operand<string>,
    options?: InNamespace,
  ): Matches<FieldsOf<Schema>>;
  /** The objects for which `key` gives `value`. It may give several keys, as a list or through `each`. */
  withKey<Schema extends z.ZodObject = NoFields>(
    kind: OtherKind<Schema>,
    key: (other: FieldsOf<Schema>) => Selected<Key> | readonly Selected<Key>[],
    value: Operand<Key>,
    options?: InNamespaces,
  ): Matches<FieldsOf<Schema>>;
  /** Every object of the kind. A test of them takes time in proportion to their number. */
  all<Schema extends z.ZodObject = NoFields>(
    kind: OtherKind<Schema>,
    options?: InNamespaces,
  ): Matches<FieldsOf<Schema>>;
}

export interface Request {
  /** The group and version that the client wrote, before any conversion. */
  readonly apiVersion: string;
  /** For an exec. */
  readonly command: readonly string[];
  /** For an exec or an attach. A client may leave it out if the Pod has one container. */
  readonly container: string;
}

export type NoParams = z.ZodObject<Record<never, never>>;

export interface RuleContext<Params extends z.ZodObject = NoParams> {
  /** Each has its default, unless an override gives it another value. */
  readonly params: Field<z.output<Params>>;
  readonly user: Field<User>;
  readonly request: Field<Request>;
  /** The Namespace that the object is in. */
  readonly namespace: { readonly labels: Field<Record<string, string>> };
  readonly objects: Objects;
}

export function contextOf<Params extends z.ZodObject>(
  { object: root, user, request, params }: RootFields,
  kinds: readonly KindName[],
): RuleContext<Params> {
  function labels(): Field<Record<string, string>> {
    if (kinds.every((kind) => scopeOfKind(kind) === "Cluster"))
      throw new Error(`a ${kinds[0]?.kind} is in no namespace, so it has no namespace.labels`);
    return wrap(namespaceLabels(propertyOf(propertyOf(root, "metadata"), "namespace")));
  }
  return {
    params: wrap(params),
    user: wrap(user),
    request: wrap(request),
    namespace: { labels: deferErrors(labels) },
    objects: objectsFor(root, kinds) as Objects,
  };
}
