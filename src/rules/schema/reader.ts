// These functions are generated, as zod's are: V8 is several times faster at properties and calls that are
// written out than at one shared loop over them. Their text comes from validators, never from a request.
import { classify, classifyOrphan, type Slot } from "./classify.js";
import { isAny, type Shape } from "./shape.js";

export type Read = (base: unknown) => unknown;

/** Evaluates `source` with the members of `scope` as its variables. */
export function generate<Generated>(scope: object, source: string): Generated {
  return new Function(...Object.keys(scope), `"use strict"; return ${source}`)(...Object.values(scope));
}

/** Source that reads the member `name` of the object in the variable `holder`. */
export function memberSource(holder: string, name: string): string {
  const key = JSON.stringify(name);
  return name in Object.prototype
    ? `(Object.hasOwn(${holder}, ${key}) ? ${holder}[${key}] : undefined)`
    : `${holder}[${key}]`;
}

export function objectTestSource(name: string): string {
  return `(typeof ${name} === "object" && ${name} !== null && !Array.isArray(${name}))`;
}

/** Source that tells whether the variable `name` has the type of `shape`. It does not look inside. */
export function typeTestSource(name: string, shape: Shape): string {
  if (shape.kind === "list") return `Array.isArray(${name})`;
  if (isAny(shape)) return `(${name} !== undefined && ${name} !== null)`;
  if (shape.kind !== "scalar") return objectTestSource(name);
  const tests = shape.types.map((type) =>
    type === "integer" ? `Number.isInteger(${name})` : `typeof ${name} === "${type}"`,
  );
  return `(${tests.join(" || ")})`;
}

/** Gives a function that follows `names` and classifies what it finds. */
export function compileRead(names: readonly string[], shape: Shape, slot: Slot): Read {
  const steps = names.map(
    (name) => `if (!${objectTestSource("value")}) return classifyOrphan(value);
      value = ${memberSource("value", name)};`,
  );
  return generate(
    { classify, classifyOrphan, shape, slot },
    `(value) => {
      ${steps.join("\n")}
      return ${typeTestSource("value", shape)} ? value : classify(value, shape, slot);
    }`,
  );
}
