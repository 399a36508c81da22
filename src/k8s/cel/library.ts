// @bufbuild/cel has CEL's standard functions. Its own evaluator lacks optionals, comprehensions over two variables and
// types of our own, so only its functions are used.

import { createRequire } from "node:module";
import type { CelEnv, CelInput } from "@bufbuild/cel";
import { memoizedByText } from "../../base/memoized.js";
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

export const hasFunction = (name: string): boolean =>
  library().env.funcs.find(name.replace(/^\./, "")) !== undefined;

const planOf = memoizedByText(100, (text) => library().cel.plan(library().env, library().cel.parse(text)));

/** `name` is a function's, a method's with its dot, or an operator's such as `_<_`. */
function callText(name: string, [first, ...rest]: readonly string[]): string {
  if (name.endsWith("_")) return name.replace("_", `${first} `).replace("_", ` ${rest[0]}`);
  return name.startsWith(".") ? `${first}${name}(${rest})` : `${name}(${[first ?? [], rest].flat()})`;
}

/** Gives `undefined` if the function takes no such arguments. */
export function callLibrary(name: string, values: readonly Value[]): Value | undefined {
  const bindings = Object.fromEntries(values.map((value, at) => [`a${at}`, inputOf(value)]));
  const result = planOf(callText(name, Object.keys(bindings)))(bindings);
  return library().cel.isCelError(result) && /no matching overload/.test(result.message)
    ? undefined
    : fromLibrary(result);
}

/** The value of a literal, or of a type's name. */
export function constantOf(text: string): Value {
  const result = planOf(text)();
  if (library().cel.isCelError(result)) throw new CannotRun(`it uses ${text}`);
  return fromLibrary(result);
}
