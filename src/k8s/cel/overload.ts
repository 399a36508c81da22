import type { Cidr } from "../../base/formats/cidr.js";
import type { Quantity } from "../../base/formats/quantity.js";
import type { Semver } from "../../base/formats/semver.js";
import type { Dict, List, Value } from "./values.js";

/** What an overload gets for an argument of each type. An opaque value is unwrapped. */
interface Arguments {
  any: Value;
  string: string;
  int: bigint;
  double: number;
  bool: boolean;
  list: List;
  map: Dict;
  optional: Value | undefined;
  quantity: Quantity;
  semver: Semver;
  ip: Cidr;
  cidr: Cidr;
  url: string;
  format: string;
}

export interface Overload {
  /** A method's name starts with a dot, and its target is its first argument. */
  readonly name: string;
  readonly types: readonly (keyof Arguments)[];
  run(...args: never[]): Value;
}

export function overload<const Types extends readonly (keyof Arguments)[]>(
  name: string,
  types: Types,
  run: (...args: { [At in keyof Types]: Arguments[Types[At]] }) => Value,
): Overload {
  return { name, types, run: run as unknown as Overload["run"] };
}

/** The three comparisons that quantities and versions have. */
export function comparisons<Type extends "quantity" | "semver">(
  type: Type,
  compare: (a: Arguments[Type], b: Arguments[Type]) => number,
): Overload[] {
  return [
    overload(".isGreaterThan", [type, type], (a, b) => compare(a, b) > 0),
    overload(".isLessThan", [type, type], (a, b) => compare(a, b) < 0),
    overload(".compareTo", [type, type], (a, b) => BigInt(Math.sign(compare(a, b)))),
  ];
}
