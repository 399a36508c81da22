import { type Command, Option } from "commander";
import { loadRegistry, type RegistryFlags } from "./load-registry.js";
import { builtInOption, modeOption, validatorsOption } from "./options.js";
import { print } from "./terminal.js";

interface RulesFlags extends RegistryFlags {
  readonly output: "text" | "json" | "markdown";
}

async function run(flags: RulesFlags): Promise<void> {
  const { listRules } = await import("../generate/listing/rule-listing.js");
  const { rulesAsMarkdown, rulesAsText } = await import("../generate/listing/rule-tables.js");
  const registry = await loadRegistry(flags);
  if (flags.output === "json") print(`${JSON.stringify(listRules(registry), null, 2)}\n`);
  else print(flags.output === "markdown" ? rulesAsMarkdown(registry) : rulesAsText(registry));
}

export function addRules(program: Command): void {
  program
    .command("rules")
    .description("list the rules, and where each can run")
    .addOption(
      new Option("-o, --output <format>", "the format").choices(["text", "json", "markdown"]).default("text"),
    )
    .addOption(modeOption())
    .addOption(validatorsOption())
    .addOption(builtInOption())
    .action(run);
}
