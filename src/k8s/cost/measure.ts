// Two ways to tell how large a value in a rule is: the API server's, and one for an object of a usual size.
import { unescapeProperty } from "../../base/cel/syntax.js";
import { type Bounds, sizeOf } from "./sizes.js";
import { type CelType, fieldOf } from "./types.js";

/**
 * The steps from a variable to a value, by which the API server finds the value's schema. It keeps them in a Go slice.
 * Where the slice has room to spare, two longer trails share their last step, and the later one overwrites it.
 */
export interface Trail {
  readonly steps: string[];
  readonly length: number;
}

export function extended(trail: Trail | undefined, step: string): Trail {
  const { steps = [], length = 0 } = trail ?? {};
  // A slice's capacity doubles, so it is full when its length is a power of two.
  const shared = Number.isInteger(Math.log2(length)) ? steps.slice(0, length) : steps;
  shared[length] = step;
  return { steps: shared, length: length + 1 };
}

export interface Measure {
  /** The size of a value that comes from a field, found by its type or by its steps. */
  sizeOf(type: CelType, steps: readonly string[]): number | undefined;
  /** The size of a value of which nothing is known. */
  readonly unknown: number;
}

function stepInto(type: CelType, step: string): CelType | undefined {
  return step === "@items" ? type.item : fieldOf(type, unescapeProperty(step), step);
}

/** The API server skips the first step, whatever it is. So a value with no field behind it can get the size of `self`. */
export function apiServersMeasure(self: CelType, bounds: Bounds): Measure {
  return {
    unknown: 2 ** 64,
    sizeOf(_, steps) {
      let type: CelType | undefined = steps.length > 0 ? self : undefined;
      for (const [at, step] of steps.entries()) {
        if (type?.kind === "map" && step === "@keys" && at === steps.length - 1) return 0;
        if (at > 0) type = type && stepInto(type, step);
      }
      return type && sizeOf(type, bounds);
    },
  };
}

const USUAL_TEXT_BYTES = 256;
export const USUAL_ITEMS = 100;

/** Every list and map is as large as its bound allows, or else has a usual size, and no string is long. */
export function usualMeasure(bounds: Bounds): Measure {
  return {
    unknown: USUAL_TEXT_BYTES,
    sizeOf(type) {
      if (type.node === undefined || type.kind === "scalar") return undefined;
      return type.item
        ? (bounds(type.node) ?? USUAL_ITEMS)
        : Math.min(USUAL_TEXT_BYTES, sizeOf(type, bounds));
    },
  };
}
