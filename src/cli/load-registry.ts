import { InputError } from "../base/text/input-error.js";
import { listed } from "../base/text/words.js";
import { Registry } from "../engine/registry/registry.js";
import { builtIn } from "../packs/built-in/index.js";
import type { Exception } from "../rules/validator/exception.js";
import { isValidator, type Validator } from "../rules/validator/validator.js";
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

export async function registryOf(rules: RuleSet, say: typeof tell = tell): Promise<Registry> {
  if (!rules.builtIn && rules.modules.length === 0)
    throw new InputError("--no-built-in leaves no rules: give --validators too");
  const own: (Validator | Exception)[] = [];
  for (const module of rules.modules) own.push(...(await loadModule(module)));
  for (const notice of new Set(own.filter(isValidator).flatMap(({ notices }) => notices)))
    say(`note: ${notice}`);
  const registry = new Registry([...(rules.builtIn ? Object.values(builtIn) : []), ...own], rules.mode);
  const blocking = registry.blockingKubeSystem.map(({ kind }) => kind);
  if (blocking.length > 0) {
    say(
      `warning: while the webhook is down, no ${listed(blocking, "or")} can be written in kube-system; add exemptNamespaces: ["kube-system"] to the validator`,
    );
  }
  return registry;
}

export async function loadRegistry(flags: RegistryFlags): Promise<Registry> {
  return registryOf(await ruleSetOf(flags));
}
