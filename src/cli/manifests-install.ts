import { type Command, InvalidArgumentError, Option } from "commander";
import { parseSemver } from "../base/formats/semver.js";
import { InputError } from "../base/text/input-error.js";
import { DEFAULT_CHART_NAME } from "../generate/install/chart-helpers.js";
import { holdsPlaceholder } from "../generate/install/flux.js";
import type { ShippedRules } from "../generate/install/shipped-rules.js";
import { DEFAULT_IDENTITY, type InstallIdentity, type Values } from "../generate/install/values.js";
import { addInstallOptions, type InstallFlags, installName, installOf } from "./install-flags.js";
import { print, tell } from "./terminal.js";
import { VERSION } from "./version.js";

interface ChartFlags extends InstallFlags {
  readonly chartName?: string;
  readonly chartVersion?: string;
}

function chartVersion(text: string): string {
  if (parseSemver(text) && !text.startsWith("v")) return text;
  throw new InvalidArgumentError("Give a version by SemVer 2, such as 1.4.0 or 1.4.0-rc.1.");
}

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

async function run(flags: ChartFlags, command: Command): Promise<void> {
  if (flags.chart === undefined && (flags.chartName ?? flags.chartVersion) !== undefined)
    throw new InputError("--chart-name and --chart-version need --chart");
  const { rules, values } = await installOf(flags, command);
  if (flags.chart === undefined) return printInstall(flags, rules, values);
  const { chartFiles, writeChart } = await import("../generate/install/chart.js");
  const settings = {
    name: flags.chartName ?? DEFAULT_CHART_NAME,
    version: flags.chartVersion,
    appVersion: VERSION,
  };
  writeChart(flags.chart, chartFiles(rules, values, settings));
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
    .addOption(chart.conflicts(["name", "namespace"]))
    .option(
      "--chart-name <name>",
      `the chart's name, which two charts below one parent need (default: ${DEFAULT_CHART_NAME})`,
      installName,
    )
    .option(
      "--chart-version <version>",
      "the chart's version (default: this release, with a digest of the chart)",
      chartVersion,
    );
  addInstallOptions(command).action(run);
}
