import { type Command, Option } from "commander";
import { InputError } from "../base/text/input-error.js";
import type { Registry } from "../engine/registry/registry.js";
import type { Baseline } from "../scan/report/baseline.js";
import type { OutputFormat, Report } from "../scan/report/report.js";
import { loadRegistry, type RegistryFlags } from "./load-registry.js";
import type { LoadWarning } from "./modules/examine.js";
import { addRuleOptions } from "./options.js";
import { printError } from "./terminal.js";
import { VERSION } from "./version.js";

const FORMATS = ["text", "json", "sarif", "junit", "html"] as const;

export interface ReportFlags extends RegistryFlags {
  readonly output: (typeof FORMATS)[number];
  readonly baseline?: string;
  readonly failOnWarnings?: boolean;
  readonly failOnEmpty?: boolean;
}

/** The flags that `check` and `audit` share. */
export function addReportOptions(command: Command): Command {
  return addRuleOptions(command)
    .addOption(new Option("-o, --output <format>", "the format").choices(FORMATS).default("text"))
    .option("--baseline <file>", "an earlier output of -o json, whose violations fail nothing")
    .option("--fail-on-warnings", "exit 1 on a warning too")
    .option("--fail-on-empty", "exit 2 if no object was checked")
    .addHelpText("after", "\nExit code: 0 when clean, 1 on a violation, 2 when input could not be read.");
}

async function formatFor(
  { output, failOnWarnings = false }: ReportFlags,
  registry: Registry,
  write: (text: string) => void,
  schemaRules: Readonly<Record<string, string>>,
): Promise<OutputFormat> {
  if (output === "json") return (await import("../scan/report/json.js")).jsonFormat(write);
  if (output === "junit") return (await import("../scan/report/junit.js")).junitFormat(write, failOnWarnings);
  if (output === "html") return (await import("../scan/report/html.js")).htmlFormat(write);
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

async function readBaseline(path: string): Promise<Baseline> {
  const { namedFile, readSourceFile } = await import("../k8s/manifests/files.js");
  const { Baseline } = await import("../scan/report/baseline.js");
  try {
    return new Baseline((await readSourceFile(namedFile(path), process.stdin)).text);
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`cannot read the baseline ${path}: ${error.message}`)
      : error;
  }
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
  const baseline = flags.baseline === undefined ? undefined : await readBaseline(flags.baseline);
  const report = new Report(await formatFor(flags, registry, write, schemaRules), baseline);
  for (const warning of warnings) report.caution(warning);
  return { registry, report };
}
