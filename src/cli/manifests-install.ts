import { type Command, Option } from "commander";
import { holdsPlaceholder } from "../generate/install/flux.js";
import type { ShippedRules } from "../generate/install/shipped-rules.js";
import { DEFAULT_IDENTITY, type InstallIdentity, type Values } from "../generate/install/values.js";
import { addInstallOptions, type InstallFlags, installOf } from "./install-flags.js";
import { print, tell } from "./terminal.js";
import { VERSION } from "./version.js";

async function printInstall(
  { name, namespace }: InstallIdentity,
  rules: ShippedRules,
  values: Values,
): Promise<void> {
  const { installObjects } = await import("../generate/install/install.js");
  const { printManifests } = await import("../k8s/manifests/print.js");
  const objects = installObjects({ name, namespace }, rules, values);
  if (namespace !== DEFAULT_IDENTITY.namespace)
    tell(`note: the namespace ${namespace} must exist, and no write in it is judged`);
  if (holdsPlaceholder([rules.args, values.extraArgs]))
    tell(
      "note: Flux would change a flag of the server, so its substitution is turned off for the whole Deployment",
    );
  print(printManifests(objects));
}

async function run(flags: InstallFlags, command: Command): Promise<void> {
  const { rules, values } = await installOf(flags, command);
  if (flags.chart === undefined) return printInstall(flags, rules, values);
  const { chartFiles, writeChart } = await import("../generate/install/chart.js");
  writeChart(flags.chart, chartFiles(rules, values, VERSION));
  tell(`wrote the chart to ${flags.chart}`);
}

export function addInstall(manifests: Command): void {
  const chart = new Option(
    "--chart <dir>",
    "write a Helm chart, whose release gives the name and the namespace",
  );
  const command = manifests
    .command("install")
    .description("the whole install: the server, its rules, its rights and the registration")
    .addOption(chart.conflicts(["name", "namespace"]));
  addInstallOptions(command).action(run);
}
