import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Registry } from "../engine/registry.js";
import { isObject } from "../formats/json.js";
import { builtIn } from "../kinds/built-in.js";
import { InputError } from "../text/input-error.js";
import { messageOf } from "../text/printing.js";
import { listed } from "../text/words.js";
import { type Exception, isException } from "../validator/exception.js";
import { isValidator, type Validator } from "../validator/validator.js";
import { tell } from "./terminal.js";

export interface RegistryFlags {
  readonly validators: readonly string[];
  readonly builtIn: boolean;
  readonly mode?: readonly string[];
}

const PACKS: readonly string[] = [
  "pod-security/baseline",
  "pod-security/restricted",
  "cloudstack",
  "kamaji",
  "net-operator",
].map((name) => `fieldgate/${name}`);

/** A file, one of our packs, or a package that is installed in or above the working folder. */
async function urlOf(specifier: string): Promise<string> {
  if (existsSync(specifier)) return pathToFileURL(specifier).href;
  const isOurs = specifier.startsWith("fieldgate/");
  // Node's own `import.meta.resolve` cannot start from another folder.
  const { resolve } = await import("import-meta-resolve");
  try {
    const url = resolve(specifier, isOurs ? import.meta.url : pathToFileURL("package.json").href);
    if (existsSync(new URL(url))) return url;
  } catch (error) {
    if (isOurs) throw new InputError(`--validators ${specifier}: no such pack; use ${listed(PACKS, "or")}`);
    const isInstalled = (error as NodeJS.ErrnoException).code === "ERR_PACKAGE_PATH_NOT_EXPORTED";
    if (isInstalled) throw new InputError(`--validators ${specifier}: ${messageOf(error)}`);
  }
  throw new InputError(`--validators ${specifier}: no such file or package`);
}

async function loadModule(specifier: string, say: typeof tell): Promise<(Validator | Exception)[]> {
  const url = await urlOf(specifier);
  let exports: Record<string, unknown>;
  try {
    exports = await import(url);
  } catch (error) {
    throw new InputError(`--validators ${specifier}: ${messageOf(error)}`);
  }
  // A CommonJS module's exports arrive as members of `default`.
  const nested = isObject(exports.default) ? Object.values(exports.default) : [];
  const values = [...Object.values(exports), ...nested].flat();
  const [validators, exceptions] = [values.filter(isValidator), values.filter(isException)];
  if (validators.length + exceptions.length === 0)
    throw new InputError(
      `--validators ${specifier}: the module exports no validator; export what defineValidator() or except() returns`,
    );
  if (validators.some(({ root }) => root === undefined))
    throw new InputError(
      `--validators ${specifier}: the module imports an older fieldgate than this command; install the same release for both`,
    );
  for (const notice of new Set(validators.flatMap(({ notices }) => notices))) say(`note: ${notice}`);
  return [...validators, ...exceptions];
}

export async function loadRegistry(flags: RegistryFlags, say: typeof tell = tell): Promise<Registry> {
  if (!flags.builtIn && flags.validators.length === 0)
    throw new InputError("--no-built-in leaves no rules: give --validators too");
  const loaded: (Validator | Exception)[] = flags.builtIn ? Object.values(builtIn) : [];
  for (const specifier of flags.validators) loaded.push(...(await loadModule(specifier, say)));
  const registry = new Registry(loaded, flags.mode);
  const blocking = registry.blockingKubeSystem.map(({ kind }) => kind);
  if (blocking.length > 0) {
    say(
      `warning: while the webhook is down, no ${listed(blocking, "or")} can be written in kube-system; add exemptNamespaces: ["kube-system"] to the validator`,
    );
  }
  return registry;
}
