// These functions are generated, as zod's are: V8 is several times faster at properties and calls that are
// written out than at one shared loop over them. Their text comes from validators, never from a request.
import { own } from "../formats/json.js";
import { classify, classifyOrphan, MISTYPED, type Slot } from "./classify.js";
import { isStringShape, type Shape } from "./shape.js";

export type Read = (base: unknown) => unknown;

export interface NamedRead {
  readonly name: string;
  readonly read: Read;
  /** Which of the bases it reads from. */
  readonly depth: number;
}

export type ReadValues = (bases: readonly unknown[]) => Record<string, unknown> | undefined;

/** Evaluates `source` with the members of `scope` as its variables. */
function generate<Generated>(scope: object, source: string): Generated {
  return new Function(...Object.keys(scope), `return ${source}`)(...Object.values(scope));
}

function numbered(reads: readonly Read[]): Record<string, Read> {
  return Object.fromEntries(reads.map((read, at) => [`read${at}`, read]));
}

function stepInto(name: string): string {
  const key = JSON.stringify(name);
  return `if (typeof value !== "object" || value === null || Array.isArray(value)) return classifyOrphan(value);
    value = ${name in Object.prototype ? `own(value, ${key})` : `value[${key}]`};`;
}

/** Gives a function that follows `names` and classifies what it finds. */
export function compileRead(names: readonly string[], shape: Shape, slot: Slot): Read {
  return generate(
    { own, classify, classifyOrphan, shape, slot },
    `(value) => {
      ${names.map(stepInto).join("\n")}
      ${isStringShape(shape) ? 'if (typeof value === "string" && value !== "") return value;' : ""}
      return classify(value, shape, slot);
    }`,
  );
}

/** Gives a function that makes all the reads, by name, or gives nothing if one finds a wrong type. */
export function compileValues(reads: readonly NamedRead[]): ReadValues {
  return generate(
    { MISTYPED, ...numbered(reads.map(({ read }) => read)) },
    `(bases) => {
      ${reads.map(({ depth }, at) => `const value${at} = read${at}(bases[${depth}]);`).join("\n")}
      if (${reads.map((_, at) => `value${at} === MISTYPED`).join(" || ")}) return undefined;
      return { ${reads.map(({ name }, at) => `${JSON.stringify(name)}: value${at}`)} };
    }`,
  );
}

/** Gives a function that tells whether every read finds the same scalar in two bases. */
export function compileComparison(reads: readonly Read[]): (a: unknown, b: unknown) => boolean {
  const tests = reads.map((_, at) => `read${at}(a) === read${at}(b)`);
  return generate(numbered(reads), `(a, b) => ${tests.join(" && ")}`);
}
