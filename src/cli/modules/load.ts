import { createRequire } from "node:module";
import { isObject } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { messageOf } from "../../base/text/printing.js";
import { type Definition, isDefinition } from "../../rules/validator/definition.js";
import { isValidator } from "../../rules/validator/validator.js";
import { importInTime } from "./patience.js";
import { BUNDLE_EXPORT, isFile, isPack, isTypeScript, OWN_REQUIRE, urlOf } from "./specifiers.js";

/** Plain data, so that a judging process can load the same code even after the files have changed. */
export interface RuleModule {
  /** The name of the module, as the user wrote it. */
  readonly specifier: string;
  readonly url: string;
  readonly isCompiled?: boolean;
  /** Loading it then needs no time limit. */
  readonly isKnownToLoad?: boolean;
}

type Exports = Record<string, unknown>;

export async function namingModuleInErrors<T>(specifier: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new InputError(`--validators ${specifier}: ${messageOf(error)}`, { cause: error });
  }
}

/**
 * Finds a module, and compiles it if it is TypeScript.
 * With `onFile`, JavaScript is compiled too, since Node does not import a changed file again.
 */
export function locateModule(specifier: string, onFile?: (file: string) => void): Promise<RuleModule> {
  return namingModuleInErrors(specifier, async () => {
    const url = await urlOf(specifier);
    if (!isTypeScript(url) && !(onFile && isFile(specifier))) return { specifier, url };
    const { compile } = await import("./compile.js");
    return { specifier, url: await compile(url, { onFile }), isCompiled: true };
  });
}

function rulesIn(exports: Exports): Definition[] {
  // A CommonJS module's exports arrive as members of `default`.
  const nested = isObject(exports.default) ? Object.values(exports.default) : [];
  const values = [...Object.values(exports), ...nested].flat();
  const definitions = values.filter(isDefinition);
  if (definitions.length === 0)
    throw new Error("the module exports no validator; export what defineValidator() or except() returns");
  if (definitions.filter(isValidator).some(({ object }) => object === undefined))
    throw new Error(
      "the module imports an older fieldgate than this command; install the same release for both",
    );
  return definitions;
}

export function loadModule({ specifier, url, isCompiled, isKnownToLoad }: RuleModule): Promise<Definition[]> {
  Object.assign(globalThis, { [OWN_REQUIRE]: createRequire(import.meta.url) });
  // Source maps make a stack trace name the lines of the original files.
  if (isCompiled) process.setSourceMapsEnabled(true);
  return namingModuleInErrors(specifier, async () => {
    const exports: Exports = await (isKnownToLoad || isPack(specifier)
      ? import(url)
      : importInTime(url, specifier));
    const bundled = exports[BUNDLE_EXPORT] as Exports[] | undefined;
    // A bundler lists exports in the order written, and Node sorts them.
    // Sort here too, so that the rules have one order.
    const byName = (one: Exports): Exports =>
      Object.fromEntries(Object.entries(one).sort(([a], [b]) => (a < b ? -1 : 1)));
    return (bundled?.map(byName) ?? [exports]).flatMap(rulesIn);
  });
}
