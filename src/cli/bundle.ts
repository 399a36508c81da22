import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { InputError } from "../base/text/input-error.js";
import { messageOf } from "../base/text/printing.js";
import type { Registry } from "../engine/registry/registry.js";
import { SHIPPED_FILES } from "../generate/install/shipped-rules.js";
import { loadRegistry, type RegistryFlags, registryOf } from "./load-registry.js";
import { isPack, urlOf } from "./modules/specifiers.js";
import { builtInOption, validatorsOption } from "./options.js";
import { print, tell } from "./terminal.js";

export interface BundledRules {
  readonly code: string;
  /** Loaded from the bundle itself, so that what is registered is what a pod will run. */
  readonly registry: Registry;
}

/** Bundles the modules of `--validators`. They are first loaded unbundled, so that an error names the user's own file. */
export async function bundleRules(flags: RegistryFlags, load = loadRegistry): Promise<BundledRules> {
  const { bundle } = await import("./modules/compile.js");
  const { scratchModule } = await import("./modules/scratch.js");
  const unbundled = await load(flags);
  const entries = flags.validators.map(async (one) => (isPack(one) ? one : fileURLToPath(await urlOf(one))));
  try {
    const { code, notes } = await bundle(await Promise.all(entries));
    for (const note of notes) tell(`note: ${note}`);
    const modules = [{ specifier: SHIPPED_FILES.rules, url: scratchModule(code) }];
    const registry = await registryOf({ ...flags, modules, overrides: undefined });
    return { code, registry: registry.with({ overrides: unbundled.overrideObjects }) };
  } catch (error) {
    throw new InputError(`the rules do not work as a bundle: ${messageOf(error)}`);
  }
}

async function run(flags: RegistryFlags): Promise<void> {
  if (flags.validators.length === 0) throw new InputError("give --validators");
  print((await bundleRules(flags)).code);
}

export function addBundle(program: Command): void {
  program
    .command("bundle")
    .description("print your modules and their dependencies as one module, for an image of your own")
    .addOption(validatorsOption())
    .addOption(builtInOption())
    .action(run);
}
