import { Argument, type Command } from "commander";
import { runUpgrade, type UpgradeFlags, waitOption } from "./upgrade.js";

async function run(moment: string, webhooks: readonly string[], flags: UpgradeFlags): Promise<void> {
  const { afterHelm, beforeHelm } = await import("../generate/deploy/helm-hooks.js");
  await runUpgrade(flags, (upgrade) =>
    moment === "before" ? beforeHelm(upgrade, webhooks) : afterHelm(upgrade),
  );
}

/** Only a chart's Jobs run this, so the help leaves it out. */
export function addHelmHook(program: Command): void {
  program
    .command("helm-hook", { hidden: true })
    .addArgument(new Argument("<moment>").choices(["before", "after"]))
    .argument("[webhooks...]")
    .requiredOption("--name <name>")
    .requiredOption("--namespace <name>")
    .addOption(waitOption())
    .action(run);
}
