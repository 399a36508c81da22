import { InputError } from "../base/text/input-error.js";
import { listed } from "../base/text/words.js";
import { Registry } from "../engine/registry/registry.js";
import { builtIn } from "../packs/built-in/index.js";
import type { Definition } from "../rules/validator/definition.js";
import { examineModule, type LoadWarning } from "./modules/examine.js";
import { loadModule, locateModule, type RuleModule } from "./modules/load.js";
import { tell } from "./terminal.js";

export interface RegistryFlags {
  readonly validators: readonly string[];
  readonly builtIn: boolean;
  readonly mode?: readonly string[];
}

/** `RegistryFlags`, with the modules located and compiled. */
export interface RuleSet extends Omit<RegistryFlags, "validators"> {
  readonly modules: readonly RuleModule[];
}

export async function ruleSetOf({ validators, builtIn, mode }: RegistryFlags): Promise<RuleSet> {
  const modules: RuleModule[] = [];
  for (const specifier of validators) modules.push(await locateModule(specifier));
  return { modules, builtIn, mode };
}

/** Says nothing, so it is for rules that have been examined before. */
export async function registryOf(rules: RuleSet, load: typeof loadModule = loadModule): Promise<Registry> {
  if (!rules.builtIn && rules.modules.length === 0)
    throw new InputError("--no-built-in leaves no rules: give --validators too");
  const own: Definition[] = [];
  for (const module of rules.modules) own.push(...(await load(module)));
  return new Registry([...(rules.builtIn ? Object.values(builtIn) : []), ...own], rules.mode);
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
  return registry;
}

export async function loadRegistry(flags: RegistryFlags, warn?: Warn): Promise<Registry> {
  return examinedRegistry(await ruleSetOf(flags), warn);
}
