// What TypeScript sees of an expression. docs/reference/expressions.md says what each method means.
import type { Expression } from "../tree/nodes.js";

// Registered, so that a second copy of the package reads the same expressions.
export const EXPRESSION: unique symbol = Symbol.for("fieldgate.expression");
declare const VALUE: unique symbol;
declare const PARSED: unique symbol;

/** Any expression whose value is a `T`. */
export interface Selected<T = unknown> {
  readonly [EXPRESSION]: Expression;
  readonly [VALUE]?: T;
}

/** A constant, or an expression. */
export type Operand<T> = T | Selected<T>;

type Plain = string | number | boolean;

/** A test, or a boolean field. A test of a value that is absent, or that does not parse, is false. */
export type Condition = Field<boolean>;

interface Optional<Self> {
  /** This value while `condition` holds, and absent otherwise. */
  onlyIf(condition: Selected<boolean>): Self;
}

interface Comparable<Other> {
  eq(other: Other): Condition;
  notEq(other: Other): Condition;
}

interface Ordered<Other> extends Comparable<Other> {
  below(other: Other): Condition;
  atMost(other: Other): Condition;
  atLeast(other: Other): Condition;
  above(other: Other): Condition;
}

interface PlainMethods<T> extends Comparable<Operand<T>>, Optional<Field<T>> {
  in(values: readonly T[] | Selected<readonly T[]>): Condition;
  /** This value, or `fallback` where it is absent. */
  orElse(fallback: Operand<T>): Field<T>;
  /** Not for a number that may have a fraction. */
  toText(): Field<string>;
}

interface TextMethods extends PlainMethods<string> {
  startsWith(prefix: Operand<string>): Condition;
  endsWith(suffix: Operand<string>): Condition;
  includes(part: Operand<string>): Condition;
  /** Whether an RE2 pattern is found anywhere in the text. The pattern is fixed, or a parameter. */
  matches(pattern: RegExp | Operand<string>): Condition;
  isDnsLabel(): Condition;
  /** A DNS label that starts with a letter, as a Service's name does. */
  isDns1035Label(): Condition;
  isDnsSubdomain(): Condition;
  isIp(): Condition;
  isCidr(): Condition;
  /** In code points. */
  size(): Field<number>;
  /** In bytes of UTF-8. */
  byteSize(): Field<number>;
  /** Changes A to Z alone. */
  lowerCase(): Field<string>;
  /** Changes a to z alone. */
  upperCase(): Field<string>;
  trim(): Field<string>;
  withoutPrefix(prefix: Operand<string>): Field<string>;
  withoutSuffix(suffix: Operand<string>): Field<string>;
  /** Replaces every occurrence of a fixed text. */
  replace(part: string, replacement: string): Field<string>;
  concat(suffix: Operand<string>): Field<string>;
  split(separator: string): Field<readonly string[]>;
  /** Absent unless the text is up to 15 digits, perhaps after a minus sign. */
  toInteger(): Field<number>;
}

interface NumberMethods extends PlainMethods<number>, Ordered<Operand<number>> {
  plus(other: Operand<number>): Field<number>;
  minus(other: Operand<number>): Field<number>;
  times(other: Operand<number>): Field<number>;
  /** The remainder, with the sign of this number. It is absent unless both are whole, and the divisor is not 0. */
  modulo(divisor: Operand<number>): Field<number>;
}

interface CollectionMethods<Self, Arguments extends unknown[]> {
  size(): Field<number>;
  some(test: (...item: Arguments) => Selected<boolean>): Condition;
  /** True for an empty collection, and false for an absent one: see `orEmpty`. */
  every(test: (...item: Arguments) => Selected<boolean>): Condition;
  count(test: (...item: Arguments) => Selected<boolean>): Field<number>;
  /** Adds integers. An absent one counts as 0. */
  sum(term: (...item: Arguments) => Selected<number>): Field<number>;
  /** Adds quantities exactly. An absent one counts as 0, and one that does not parse leaves no sum. */
  sum(term: (...item: Arguments) => Quantity): Quantity;
  /** A result that is absent becomes `""`, `0` or `false`. */
  map<Result extends Plain>(convert: (...item: Arguments) => Selected<Result>): Field<readonly Result[]>;
  /** An absent collection counts as an empty one. */
  orEmpty(): Self;
}

interface ListMethods<Item> extends CollectionMethods<Field<readonly Item[]>, [item: Field<Item>]> {
  /** The item at an index, which counts from the end if it is negative. It is absent if there is none. */
  at(index: number): Field<Item>;
}

interface PlainListMethods<Item> extends ListMethods<Item>, Optional<Field<readonly Item[]>> {
  includes(value: Operand<Item>): Condition;
  filter(test: (item: Field<Item>) => Selected<boolean>): Field<readonly Item[]>;
}

interface MapMethods<Item>
  extends CollectionMethods<Field<Record<string, Item>>, [value: Field<Item>, key: Field<string>]> {
  keys(): Field<readonly string[]>;
}

/** The members that a type names. `z.object({})` has none, though its type has an index signature. */
export type Named<T> = { [Name in keyof T as string extends Name ? never : Name]: T[Name] };

type Fields<T> = { readonly [Name in keyof Named<T>]-?: Field<NonNullable<Named<T>[Name]>> };

type ObjectMembers<T> = string extends keyof T
  ? [T[keyof T]] extends [never]
    ? unknown
    : unknown extends T[keyof T]
      ? Fields<T>
      : MapMethods<NonNullable<T[keyof T]>>
  : Fields<T>;

type Members<T> = [T] extends [string]
  ? TextMethods
  : [T] extends [number]
    ? NumberMethods
    : [T] extends [Plain]
      ? PlainMethods<T>
      : [T] extends [readonly (infer Item)[]]
        ? [NonNullable<Item>] extends [Plain]
          ? PlainListMethods<NonNullable<Item>>
          : ListMethods<NonNullable<Item>>
        : ObjectMembers<T>;

/** A field of the schema, or a value made of fields. An object has its fields; anything else has methods. */
export type Field<T> = Selected<T> & Members<T>;

interface Parsed<Name> extends Selected<{ readonly [PARSED]: Name }> {}

export interface Quantity extends Parsed<"quantity">, Ordered<Quantity | string | number> {
  /** Exact. The factor is a parameter, or a positive number with at most three decimal places. */
  times(factor: number | Selected<number | string>): Quantity;
}

export interface Duration extends Parsed<"duration">, Ordered<Duration | string> {}

export interface Version extends Parsed<"version">, Ordered<Version | string> {
  major(): Field<number>;
  minor(): Field<number>;
  patch(): Field<number>;
}

export interface IpAddress extends Parsed<"address"> {
  within(range: IpRange | string): Condition;
  /** 4 or 6. */
  family(): Field<number>;
}

export interface IpRange extends Parsed<"range"> {
  within(range: IpRange | string): Condition;
  overlaps(range: IpRange | string): Condition;
  prefixLength(): Field<number>;
  /** 4 or 6. */
  family(): Field<number>;
}

/** For `nginx:1.29`: `docker.io`, `library/nginx`, `1.29` and no digest. */
export interface ImageReference {
  readonly registry: Field<string>;
  readonly repository: Field<string>;
  readonly tag: Field<string>;
  readonly digest: Field<string>;
}

/** For `https://Example.com:8443/a?b`: `https`, `example.com`, 8443 and `/a`. A port that is not written is absent. */
export interface Url {
  readonly scheme: Field<string>;
  readonly host: Field<string>;
  readonly port: Field<number>;
  readonly path: Field<string>;
}

/** A value as a plain function sees it: any field of an object may be not set. */
export type Value<T> = T extends readonly (infer Item)[]
  ? readonly Value<NonNullable<Item>>[]
  : T extends object
    ? { readonly [Name in keyof T]?: Value<NonNullable<T[Name]>> }
    : T;
