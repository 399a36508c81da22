import { InputError } from "../base/text/input-error.js";
import { listed } from "../base/text/words.js";
import { BadOverrides, Registry } from "../engine/registry/registry.js";
import { builtIn } from "../packs/built-in/index.js";
import type { Definition } from "../rules/validator/definition.js";
import { examineModule, type LoadWarning } from "./modules/examine.js";
import { loadModule, locateModule, type RuleModule } from "./modules/load.js";
import type { OverrideFiles } from "./override-files.js";
import { tell } from "./terminal.js";

export interface RegistryFlags {
  readonly validators: readonly string[];
  readonly builtIn: boolean;
  readonly mode?: readonly string[];
  readonly overrides?: readonly string[];
  readonly watchOverrides?: boolean;
}

/** `RegistryFlags`, with the modules located and compiled, and the overrides read. Its JSON loads the same rules. */
export interface RuleSet extends Omit<RegistryFlags, "validators" | "overrides"> {
  readonly modules: readonly RuleModule[];
  readonly overrides: OverrideFiles | undefined;
}

/** All of a rule set but its modules. */
export async function choicesOf({
  builtIn,
  mode,
  overrides = [],
  watchOverrides,
}: RegistryFlags): Promise<Omit<RuleSet, "modules">> {
  const files =
    overrides.length > 0
      ? await (await import("./override-files.js")).readOverrideFiles(overrides)
      : undefined;
  return { builtIn, mode, watchOverrides, overrides: files };
}

export async function ruleSetOf(flags: RegistryFlags): Promise<RuleSet> {
  const modules: RuleModule[] = [];
  for (const specifier of flags.validators) modules.push(await locateModule(specifier));
  return { modules, ...(await choicesOf(flags)) };
}

/** Says nothing, so it is for rules that have been examined before. */
export async function registryOf(rules: RuleSet, load: typeof loadModule = loadModule): Promise<Registry> {
  if (!rules.builtIn && rules.modules.length === 0)
    throw new InputError("--no-built-in leaves no rules: give --validators too");
  const own: Definition[] = [];
  for (const module of rules.modules) own.push(...(await load(module)));
  const options = { overrides: rules.overrides?.objects, watchesOverrides: rules.watchOverrides };
  try {
    return new Registry([...(rules.builtIn ? Object.values(builtIn) : []), ...own], rules.mode, options);
  } catch (error) {
    throw error instanceof BadOverrides && rules.overrides ? rules.overrides.located(error) : error;
  }
}

type Warn = (warning: LoadWarning) => void;

const tellWarning: Warn = ({ subject, message }) => tell(`warning: ${subject}: ${message}`);

export async function examinedRegistry(rules: RuleSet, warn: Warn = tellWarning): Promise<Registry> {
  const registry = await registryOf(rules, (module) => examineModule(module, warn));
  const blocking = registry.blockingKubeSystem.map(({ kind }) => kind);
  if (blocking.length > 0) {
    tell(
      `warning: while the webhook is down, no ${listed(blocking, "or")} can be written in kube-system; add exemptNamespaces: ["kube-system"] to the validator`,
    );
  }
  for (const { name, expires, expiresAt } of registry.overrides.fixed)
    if (expiresAt <= Date.now()) tell(`note: the override ${name} expired at ${expires}`);
  return registry;
}

export async function loadRegistry(flags: RegistryFlags, warn?: Warn): Promise<Registry> {
  return examinedRegistry(await ruleSetOf(flags), warn);
}
