import { entryOf, itemOf, propertyOf, type Selector } from "./selector.js";

// Registered, so that a second copy of the package reads the same fields.
const SELECTOR: unique symbol = Symbol.for("fieldgate.selector");
declare const VALUE: unique symbol;

/** A field that holds a `T`, as building blocks take it. */
export interface Selected<T = unknown> {
  readonly [SELECTOR]: Selector;
  readonly [VALUE]?: T;
}

/** A field of the schema. An object's fields are its properties; see `each` and `entry` for the rest. */
export type Field<T> = Selected<T> &
  ([T] extends [string | number | boolean | readonly unknown[]]
    ? unknown
    : { readonly [Name in keyof T as string extends Name ? never : Name]-?: Field<NonNullable<T[Name]>> });

/** A value as a rule sees it: any field of an object may be not set. */
export type Value<T> = T extends readonly (infer Item)[]
  ? readonly Value<NonNullable<Item>>[]
  : T extends object
    ? { readonly [Name in keyof T]?: Value<NonNullable<T[Name]>> }
    : T;

export function fieldOf<T>(selector: Selector): Field<T> {
  // A proxy, so that a field misspelt in plain JavaScript fails at load instead of being undefined.
  return new Proxy({} as Field<T>, {
    get: (_, name): unknown => {
      if (name === SELECTOR) return selector;
      return typeof name === "string" ? fieldOf(propertyOf(selector, name)) : undefined;
    },
  });
}

export function isField(value: unknown): value is Selected {
  return (value as Selected | undefined)?.[SELECTOR] !== undefined;
}

export function selectorOf(field: Selected): Selector {
  if (!isField(field)) throw new Error("expected a field of the schema, such as spec.replicas");
  return field[SELECTOR];
}

/** Every item of a list. A rule that reads it, or a field of it, runs once for each item. */
export function each<Item>(list: Selected<readonly Item[]>): Field<NonNullable<Item>> {
  return fieldOf(itemOf(selectorOf(list)));
}

/** One entry of a map, such as a label or an annotation. */
export function entry<T>(map: Selected<Readonly<Record<string, T>>>, key: string): Field<NonNullable<T>> {
  return fieldOf(entryOf(selectorOf(map), key));
}
