import { type Command, InvalidArgumentError, Option } from "commander";
import { InputError } from "../base/text/input-error.js";
import type { Minor } from "../k8s/versions.js";
import { excludeOption, kubernetesVersionOption, namespaceName, repeatable } from "./options.js";
import { addReportOptions, openReport, type ReportFlags } from "./reporting.js";
import { print } from "./terminal.js";

interface CheckFlags extends ReportFlags {
  readonly old: readonly string[];
  readonly with: readonly string[];
  readonly crds: readonly string[];
  readonly exclude: readonly string[];
  readonly namespace: string;
  readonly strict?: boolean;
  readonly schemas: boolean;
  readonly kubernetesVersion: Minor;
  readonly var: readonly string[];
  readonly varsFrom: readonly string[];
  readonly substitute: boolean;
}

function assignment(text: string): string[] {
  if (/^[A-Za-z_]\w*=/.test(text)) return [text];
  throw new InvalidArgumentError("Give NAME=VALUE.");
}

async function run(paths: readonly string[], flags: CheckFlags): Promise<void> {
  if (
    [
      paths,
      flags.old,
      flags.with,
      flags.crds,
      flags.varsFrom,
      flags.overrides ?? [],
      [flags.baseline],
    ].filter((some) => some.includes("-")).length > 1
  )
    throw new InputError(
      "standard input can be read only once, so the paths and the flags, such as --old, cannot share it",
    );
  const { check } = await import("../scan/check/check.js");
  const { exclusionsOf } = await import("../k8s/manifests/exclusions.js");
  const schemaRules =
    flags.crds.length > 0 ? (await import("../k8s/structural/crd-schema.js")).CRD_RULES : {};
  const { KUBERNETES_RULES } = await import("../scan/check/kubernetes-schemas.js");
  const { registry, report } = await openReport(flags, print, {
    ...schemaRules,
    ...(flags.schemas && KUBERNETES_RULES),
  });
  const variables = flags.var.map((text) => text.split(/=(.*)/s, 2) as [string, string]);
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
      minor: flags.kubernetesVersion,
      schemas: flags.strict ? "deny" : flags.schemas ? "warn" : "off",
      variables: flags.substitute ? new Map(variables) : undefined,
      variablePaths: flags.varsFrom,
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
      repeatable(
        "--crds <path>",
        "CRDs whose defaults, schemas and CEL rules are applied first, as an API server does",
      ),
    )
    .addOption(
      new Option(
        "--strict",
        "what the API server refuses in a built-in kind is an error, and not a warning",
      ).conflicts("schemas"),
    )
    .option("--no-schemas", "do not look for that")
    .addOption(kubernetesVersionOption("which versions are removed, and which formats are checked"))
    .addOption(repeatable("--var <name=value>", "the value of one of Flux's variables", assignment))
    .addOption(repeatable("--vars-from <path>", "ConfigMaps or Secrets that hold such values"))
    .addOption(
      new Option("--no-substitute", "judge what looks like a variable as plain text").conflicts([
        "var",
        "varsFrom",
      ]),
    )
    .addOption(excludeOption())
    .option("-n, --namespace <name>", "the namespace of objects that name none", namespaceName, "default");
  addReportOptions(command).action(run);
}
