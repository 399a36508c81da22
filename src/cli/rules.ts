import { type Command, Option } from "commander";
import { loadRegistry, type RegistryFlags } from "./load-registry.js";
import { addRuleOptions, namespaceName } from "./options.js";
import { print } from "./terminal.js";

interface RulesFlags extends RegistryFlags {
  readonly output: "text" | "json" | "markdown";
  readonly namespace?: string;
}

async function run(flags: RulesFlags): Promise<void> {
  const { listRules } = await import("../generate/listing/rule-listing.js");
  const { rulesAsMarkdown, rulesAsText } = await import("../generate/listing/rule-tables.js");
  const registry = await loadRegistry(flags);
  if (flags.output === "json") print(`${JSON.stringify(listRules(registry, flags.namespace), null, 2)}\n`);
  else print((flags.output === "markdown" ? rulesAsMarkdown : rulesAsText)(registry, flags.namespace));
}

export function addRules(program: Command): void {
  const command = program
    .command("rules")
    .description("list the rules, with their parameters and overrides, and where each can run")
    .addOption(
      new Option("-o, --output <format>", "the format").choices(["text", "json", "markdown"]).default("text"),
    )
    .option("-n, --namespace <name>", "show what holds in this namespace", namespaceName);
  addRuleOptions(command).action(run);
}
