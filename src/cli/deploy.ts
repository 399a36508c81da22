import type { Command } from "commander";
import { addInstallOptions, type InstallFlags, installOf } from "./install-flags.js";
import { runUpgrade, type UpgradeFlags, waitOption } from "./upgrade.js";
import { addContextOptions } from "./users-cluster.js";

async function run(flags: InstallFlags & UpgradeFlags, command: Command): Promise<void> {
  const { rules, values } = await installOf(flags, command);
  const { installObjects } = await import("../generate/install/install.js");
  const { deploy } = await import("../generate/deploy/deploy.js");
  const objects = installObjects({ name: flags.name, namespace: flags.namespace }, rules, values);
  await runUpgrade(flags, (upgrade) => deploy(upgrade, objects, rules.exemptions));
}

export function addDeploy(program: Command): void {
  const command = program
    .command("deploy")
    .description("install or upgrade the webhook in a cluster, and wait until the new rules hold");
  addContextOptions(addInstallOptions(command)).addOption(waitOption()).action(run);
}
