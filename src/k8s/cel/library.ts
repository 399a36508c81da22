// @bufbuild/cel has CEL's standard functions. Its own evaluator lacks optionals, comprehensions over two variables and
// types of our own, so only its functions are used.
import { createRequire } from "node:module";
import type { CelEnv, CelInput, CelValue } from "@bufbuild/cel";
import { CannotRun, Dict, Failure, List, Opaque, read, type Value } from "./values.js";

type Library = typeof import("@bufbuild/cel");

let loaded: { readonly cel: Library; readonly env: CelEnv } | undefined;

/** It is loaded on first use, since that takes a tenth of a second. */
function library(): NonNullable<typeof loaded> {
  if (loaded) return loaded;
  const require = createRequire(import.meta.url);
  const cel = require("@bufbuild/cel") as Library;
  const { strings } = require("@bufbuild/cel/ext") as typeof import("@bufbuild/cel/ext");
  loaded = { cel, env: cel.celEnv({ funcs: strings }) };
  return loaded;
}

function inputOf(value: Value): CelInput {
  const { cel } = library();
  if (value instanceof List) return cel.celList(value.items.map((item) => inputOf(read(item))));
  if (value instanceof Opaque || (value instanceof Dict && value.isObject))
    throw new CannotRun("a standard function is given an object");
  if (!(value instanceof Dict)) return value;
  return cel.celMap(new Map(Array.from(value.entries, ([key, member]) => [key, inputOf(read(member))])));
}

function fromLibrary(result: unknown): Value {
  const { cel } = library();
  if (cel.isCelError(result)) throw new Failure(result.message);
  return cel.isCelList(result) ? new List(Array.from(result, fromLibrary)) : (result as Value);
}

export const hasFunction = (name: string): boolean => library().env.funcs.find(name) !== undefined;

/** Gives `undefined` if the function takes no such arguments. */
export function callLibrary(name: string, isMethod: boolean, values: readonly Value[]): Value | undefined {
  const args = values.map(inputOf) as CelValue[];
  const result = library()
    .env.funcs.find(name)
    ?.call(0, isMethod ? args.shift() : undefined, args);
  return result === undefined ? undefined : fromLibrary(result);
}

/** The value of a literal, or of a type's name. */
export function constantOf(text: string): Value {
  const { cel } = library();
  const result = cel.plan(library().env, cel.parse(text))();
  if (cel.isCelError(result)) throw new CannotRun(`it uses ${text}`);
  return fromLibrary(result);
}
