// These functions are generated, as zod's are: V8 is several times faster at properties and calls that are
// written out than at one shared loop over them. Their text comes from validators, never from a request.
import { classify, classifyOrphan, type Position } from "./classify.js";
import { isAny, type Shape } from "./shape.js";

export type Read = (base: unknown) => unknown;

/** Evaluates `code` with the members of `given` as its variables. */
export function generate<Generated>(given: object, code: string): Generated {
  return new Function(...Object.keys(given), `"use strict"; return ${code}`)(...Object.values(given));
}

/** Code that reads the member `name` of the object in the variable `holder`. */
export function memberCode(holder: string, name: string): string {
  const key = JSON.stringify(name);
  return name in Object.prototype
    ? `(Object.hasOwn(${holder}, ${key}) ? ${holder}[${key}] : undefined)`
    : `${holder}[${key}]`;
}

export function objectTestCode(name: string): string {
  return `(typeof ${name} === "object" && ${name} !== null && !Array.isArray(${name}))`;
}

/** Code that tells whether the variable `name` has the type of `shape`. It does not look inside. */
export function typeTestCode(name: string, shape: Shape): string {
  if (shape.kind === "list") return `Array.isArray(${name})`;
  if (isAny(shape)) return `(${name} !== undefined && ${name} !== null)`;
  if (shape.kind !== "scalar") return objectTestCode(name);
  const tests = shape.types.map((type) =>
    type === "integer" ? `Number.isInteger(${name})` : `typeof ${name} === "${type}"`,
  );
  return `(${tests.join(" || ")})`;
}

/** Gives a function that follows `names` and classifies what it finds. */
export function compileRead(names: readonly string[], shape: Shape, position: Position): Read {
  const steps = names.map(
    (name) => `if (!${objectTestCode("value")}) return classifyOrphan(value);
      value = ${memberCode("value", name)};`,
  );
  return generate(
    { classify, classifyOrphan, shape, position },
    `(value) => {
      ${steps.join("\n")}
      return ${typeTestCode("value", shape)} ? value : classify(value, shape, position);
    }`,
  );
}
