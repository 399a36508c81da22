import { type Command, Option } from "commander";
import type { Registry } from "../engine/registry/registry.js";
import type { OutputFormat, Report } from "../scan/report/report.js";
import { loadRegistry, type RegistryFlags } from "./load-registry.js";
import type { LoadWarning } from "./modules/examine.js";
import { addRuleOptions } from "./options.js";
import { printError } from "./terminal.js";
import { VERSION } from "./version.js";

export interface ReportFlags extends RegistryFlags {
  readonly output: "text" | "json" | "sarif";
  readonly failOnWarnings?: boolean;
  readonly failOnEmpty?: boolean;
}

/** The flags that `check` and `audit` share. */
export function addReportOptions(command: Command): Command {
  return addRuleOptions(command)
    .addOption(
      new Option("-o, --output <format>", "the format").choices(["text", "json", "sarif"]).default("text"),
    )
    .option("--fail-on-warnings", "exit 1 on a warning too")
    .option("--fail-on-empty", "exit 2 if no object was checked")
    .addHelpText("after", "\nExit code: 0 when clean, 1 on a violation, 2 when input could not be read.");
}

async function formatFor(
  { output }: ReportFlags,
  registry: Registry,
  write: (text: string) => void,
  schemaRules: Readonly<Record<string, string>>,
): Promise<OutputFormat> {
  if (output === "json") return (await import("../scan/report/json.js")).jsonFormat(write);
  if (output === "sarif") {
    const { sarifFormat } = await import("../scan/report/sarif.js");
    const { listRules } = await import("../generate/listing/rule-listing.js");
    return sarifFormat(write, listRules(registry), VERSION, schemaRules);
  }
  const isTerminal = process.stdout.isTTY === true;
  return (await import("../scan/report/text.js")).textFormat({
    write,
    writeProblem: printError,
    showsExcerpts: isTerminal,
    hasColors: isTerminal && process.stdout.hasColors(),
  });
}

/** Loads the rules, and begins a report that counts what was doubtful in them among its warnings. */
export async function openReport(
  flags: ReportFlags,
  write: (text: string) => void,
  schemaRules: Readonly<Record<string, string>> = {},
): Promise<{ readonly registry: Registry; readonly report: Report }> {
  const warnings: LoadWarning[] = [];
  const registry = await loadRegistry(flags, (warning) => warnings.push(warning));
  const { Report } = await import("../scan/report/report.js");
  const report = new Report(await formatFor(flags, registry, write, schemaRules));
  for (const warning of warnings) report.caution(warning);
  return { registry, report };
}
