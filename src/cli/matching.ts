// What the commands that print a registration or policies share.
import type { Command } from "commander";
import type { Registry } from "../engine/registry/registry.js";
import type { Exemptions } from "../generate/registration/matching.js";
import { loadRegistry, type RegistryFlags } from "./load-registry.js";
import { addRuleOptions, namespaceName, repeatable } from "./options.js";
import { tell } from "./terminal.js";

export interface MatchFlags extends RegistryFlags {
  readonly exemptUser: readonly string[];
  readonly exemptGroup: readonly string[];
  readonly exemptNamespace: readonly string[];
}

export function exemptionsOf({ exemptUser, exemptGroup, exemptNamespace }: MatchFlags): Exemptions {
  return { users: exemptUser, groups: exemptGroup, namespaces: exemptNamespace };
}

export function addMatchOptions(command: Command): Command {
  command
    .addOption(repeatable("--exempt-user <name>", "let this user's writes through unjudged"))
    .addOption(repeatable("--exempt-group <name>", "let this group's writes through unjudged"))
    .addOption(
      repeatable("--exempt-namespace <name>", "let writes in this namespace through unjudged", (text) => [
        namespaceName(text),
      ]),
    );
  return addRuleOptions(command);
}

/** Loads the rules, and prints the writes on which a registration or a policy cannot judge them. */
export async function loadAndTellGaps(flags: RegistryFlags): Promise<Registry> {
  const registry = await loadRegistry(flags);
  for (const { kind, validators } of registry.kinds) {
    for (const [id, gaps] of validators.flatMap((enforced) => [...enforced.gaps]))
      for (const gap of gaps) tell(`not covered: ${kind}/${id} is not judged on ${gap}`);
  }
  return registry;
}
