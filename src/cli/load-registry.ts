import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Registry } from "../engine/registry.js";
import { isObject } from "../formats/json.js";
import { builtIn } from "../kinds/built-in.js";
import { InputError } from "../text/input-error.js";
import { messageOf } from "../text/printing.js";
import { isValidator, type Validator } from "../validator/define.js";
import { tell } from "./terminal.js";

export interface RegistryFlags {
  readonly validators: readonly string[];
  readonly mode?: readonly string[];
}

async function loadModule(path: string): Promise<Validator[]> {
  if (!existsSync(path)) throw new InputError(`--validators ${path}: no such file`);
  let exports: Record<string, unknown>;
  try {
    exports = await import(pathToFileURL(resolve(path)).href);
  } catch (error) {
    throw new InputError(`--validators ${path}: ${messageOf(error)}`);
  }
  // A CommonJS module's exports arrive as members of `default`.
  const nested = isObject(exports.default) ? Object.values(exports.default) : [];
  const validators = [...Object.values(exports), ...nested].flat().filter(isValidator);
  if (validators.length === 0) {
    throw new InputError(
      `--validators ${path}: the module exports no validator; export what defineValidator() returns`,
    );
  }
  if (validators.some(({ root }) => root === undefined)) {
    throw new InputError(
      `--validators ${path}: the module imports an older fieldgate than this command; install the same release for both`,
    );
  }
  for (const notice of new Set(validators.flatMap(({ notices }) => notices))) tell(`note: ${notice}`);
  return validators;
}

export async function loadRegistry({ validators: modules, mode }: RegistryFlags): Promise<Registry> {
  const validators: Validator[] = Object.values(builtIn);
  for (const path of modules) validators.push(...(await loadModule(path)));
  return new Registry(validators, mode);
}
