// CEL's macros, and the logic in which a decisive operand wins over an error beside it.
import { step } from "./steps.js";
import {
  CannotRun,
  Dict,
  Failure,
  fail,
  isOptional,
  type Key,
  List,
  type Member,
  optional,
  type Value,
} from "./values.js";

/** A macro's expressions, after its variables have been given these values. */
export type Body = (...bound: readonly Member[]) => Value;

export function truthOf(value: Value): boolean {
  return typeof value === "boolean" ? value : fail("no such overload");
}

/** `||` and `exists` if `decisive` is true, and else `&&` and `all`. */
export function decide<Item>(decisive: boolean, items: Iterable<Item>, test: (item: Item) => Value): boolean {
  let fault: Error | undefined;
  for (const item of items) {
    step();
    try {
      if (truthOf(test(item)) === decisive) return decisive;
    } catch (error) {
      // What we cannot run might have been decisive, so it wins over a failure.
      if (error instanceof CannotRun) fault = error;
      else if (error instanceof Failure) fault ??= error;
      else throw error;
    }
  }
  if (fault) throw fault;
  return !decisive;
}

/** One variable gets a list's items, or a map's keys. Two get the index or the key, and the value. */
function rowsOf(range: Value, variables: number): Member[][] {
  if (range instanceof List)
    return range.items.map((item, at) => (variables === 1 ? [item] : [BigInt(at), item]));
  return range instanceof Dict
    ? Array.from(range.entries, (entry) => entry.slice(0, variables))
    : fail("no such overload");
}

export function dictOf(entries: readonly (readonly [Value, Member])[]): Dict {
  const all = new Map(entries as (readonly [Key, Member])[]);
  return all.size === entries.length ? new Dict(all) : fail("a map has a key twice");
}

type Macro = (rows: Member[][], ...bodies: [Body, ...Body[]]) => Value;

/** Of two bodies, the first is a filter. */
function mapped(rows: Member[][], bodies: readonly Body[]): (readonly [Value, Value])[] {
  const [transform, filter] = bodies.toReversed() as [Body, Body?];
  return rows
    .filter((row) => !filter || truthOf(filter(...row)))
    .map((row) => [row[0] as Value, transform(...row)]);
}

const exactlyOne: Macro = (rows, test) => rows.filter((row) => truthOf(test(...row))).length === 1;
const toList: Macro = (rows, ...bodies) => new List(mapped(rows, bodies).map(([, value]) => value));

const OF_ROWS: Readonly<Record<string, Macro>> = {
  all: (rows, test) => decide(false, rows, (row) => test(...row)),
  exists: (rows, test) => decide(true, rows, (row) => test(...row)),
  exists_one: exactlyOne,
  existsOne: exactlyOne,
  filter: (rows, test) =>
    new List(rows.filter((row) => truthOf(test(...row))).map(([item]) => item as Member)),
  map: toList,
  transformList: toList,
  transformMap: (rows, ...bodies) => dictOf(mapped(rows, bodies)),
  transformMapEntry: (rows, ...bodies) =>
    dictOf(mapped(rows, bodies).flatMap(([, one]) => rowsOf(one, 2) as [Value, Member][])),
};

export function macroCalled(
  name: string,
  variables: number,
): (range: Value, bodies: [Body, ...Body[]]) => Value {
  if (name === "optMap" || name === "optFlatMap")
    return (range, [body]) => {
      if (!isOptional(range) || range.content === undefined) return range;
      return name === "optMap" ? optional(body(range.content)) : body(range.content);
    };
  const macro = OF_ROWS[name];
  if (macro === undefined) throw new CannotRun(`it uses the macro ${name}`);
  return (range, bodies) => macro(rowsOf(range, variables), ...bodies);
}
