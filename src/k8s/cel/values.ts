// The values of CEL, as a CRD's rules see them.
import type { CelList, CelMap, CelValue } from "@bufbuild/cel";

/** An error that the API server would meet too, such as a missing key. It refuses the object. */
export class Failure extends Error {}

/** We cannot tell what the API server would get. The rule is then skipped. */
export class CannotRun extends Error {}

/** An `int` is a bigint, and a `double` is a number. */
export type Value = Exclude<CelValue, CelList | CelMap> | List | Dict | Opaque;

/** What a list or a map holds. An error stands for a value that counts only once a rule reads it. */
export type Member = Value | Failure | CannotRun;

export type Key = string | bigint | boolean;

export function read(member: Member): Value {
  if (member instanceof Error) throw member;
  return member;
}

/** A value of the wrong type, which an update has left alone, fails even the question whether it is there. */
export function isPresent(member: Member | undefined): boolean {
  if (member instanceof Failure) throw member;
  return member !== undefined;
}

export function fail(message: string): never {
  throw new Failure(message);
}

export class List {
  readonly items: readonly Member[];
  /** From the schema: `set`, or the keys of a list that is a map. Neither has an order. */
  readonly identity: "set" | readonly string[] | undefined;

  constructor(items: readonly Member[], identity?: List["identity"]) {
    this.items = items;
    this.identity = identity;
  }

  get values(): Value[] {
    return this.items.map(read);
  }
}

export class Dict {
  readonly entries: ReadonlyMap<Key, Member>;
  /** It has properties, whose names a rule escapes, and of which a null counts as absent. */
  readonly isObject: boolean;

  constructor(entries: ReadonlyMap<Key, Member>, isObject = false) {
    this.entries = entries;
    this.isObject = isObject;
  }
}

/** A value of one of Kubernetes' own types, or an optional. */
export class Opaque<Content = unknown> {
  readonly type: string;
  readonly content: Content;

  constructor(type: string, content: Content) {
    this.type = type;
    this.content = content;
  }
}

export const optional = (value: Value | undefined): Opaque => new Opaque("optional", value);

export function isOptional(value: Value): value is Opaque<Value | undefined> {
  return value instanceof Opaque && value.type === "optional";
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "string",
  bigint: "int",
  number: "double",
  boolean: "bool",
};

/** It is `other` for the types that only the library deals with, such as timestamps. */
export function typeOf(value: Value): string {
  if (value instanceof Opaque) return value.type;
  if (value instanceof List) return "list";
  if (value instanceof Dict) return "map";
  return value === null ? "null" : (TYPE_NAMES[typeof value] ?? "other");
}
