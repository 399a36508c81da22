import type { Command } from "commander";
import { InputError } from "../base/text/input-error.js";
import { excludeOption, namespaceName, repeatable } from "./options.js";
import { addReportOptions, openReport, type ReportFlags } from "./reporting.js";
import { print } from "./terminal.js";

interface CheckFlags extends ReportFlags {
  readonly old: readonly string[];
  readonly with: readonly string[];
  readonly crds: readonly string[];
  readonly exclude: readonly string[];
  readonly namespace: string;
}

async function run(paths: readonly string[], flags: CheckFlags): Promise<void> {
  if (
    [paths, flags.old, flags.with, flags.crds, flags.overrides ?? [], [flags.baseline]].filter((some) =>
      some.includes("-"),
    ).length > 1
  )
    throw new InputError(
      "standard input can be read only once, so the paths, --old, --with, --crds, --overrides and --baseline cannot share it",
    );
  const { check } = await import("../scan/check/check.js");
  const { exclusionsOf } = await import("../k8s/manifests/exclusions.js");
  const schemaRules =
    flags.crds.length > 0 ? (await import("../k8s/structural/crd-schema.js")).CRD_RULES : {};
  const { registry, report } = await openReport(flags, print, schemaRules);
  // The yaml parser reads an environment variable for every token.
  // With the real process.env, that is a third of the time.
  process.env = { ...process.env };
  await check(
    {
      registry,
      paths,
      oldPaths: flags.old,
      withPaths: flags.with,
      crdPaths: flags.crds,
      namespace: flags.namespace,
      isExcluded: exclusionsOf(flags.exclude),
      stdin: process.stdin,
    },
    report,
  );
  process.exitCode = report.end(flags);
}

export function addCheck(program: Command): void {
  const command = program
    .command("check")
    .description("judge manifests offline")
    .argument("<paths...>", "YAML or JSON files, folders, or - for standard input")
    .addOption(
      repeatable(
        "--old <path>",
        "the stored objects, so that objects of the same name are judged as updates",
      ),
    )
    .addOption(repeatable("--with <path>", "other objects that rules may read, and that are not judged"))
    .addOption(
      repeatable("--crds <path>", "CRDs whose defaults and schemas are applied first, as an API server does"),
    )
    .addOption(excludeOption())
    .option("-n, --namespace <name>", "the namespace of objects that name none", namespaceName, "default");
  addReportOptions(command).action(run);
}
