// What `manifests install` and `deploy` share: the flags that describe an install.

import { type Command, InvalidArgumentError, Option } from "commander";
import { isDnsLabel } from "../base/formats/dns-name.js";
import { type JsonObject, textAt } from "../base/json/values.js";
import { InputError } from "../base/text/input-error.js";
import { quote } from "../base/text/printing.js";
import type { Registry } from "../engine/registry/registry.js";
import {
  pathInPod,
  refuseTooLarge,
  type ShippedFile,
  type ShippedRules,
} from "../generate/install/shipped-rules.js";
import {
  DEFAULT_IDENTITY,
  DEFAULT_VALUES,
  type InstallIdentity,
  type Values,
} from "../generate/install/values.js";
import type { DenyCode } from "../k8s/field/status.js";
import { bundleRules } from "./bundle.js";
import { addMatchOptions, exemptionsOf, loadAndTellGaps, type MatchFlags } from "./matching.js";
import { isPack } from "./modules/specifiers.js";
import {
  denyCodeOption,
  integer,
  namespaceName,
  objectName,
  repeatable,
  watchOverridesOption,
  withVariable,
} from "./options.js";
import { addReportsOptions, type ReportsFlags } from "./reports-flags.js";

export interface InstallFlags extends MatchFlags, ReportsFlags, InstallIdentity {
  readonly image?: string;
  readonly chart?: string;
  readonly rulesInImage?: boolean;
  readonly imagePullSecret: readonly string[];
  readonly replicas: number;
  readonly port: number;
  readonly timeout: number;
  readonly denyCode: DenyCode;
  readonly serverArg: readonly string[];
  readonly failOpen?: boolean;
  readonly certManager?: boolean;
  readonly serviceMonitor?: boolean;
  readonly audit?: boolean;
}

function imageReference(text: string): string {
  if (/^[a-z0-9[][\w.:/@[\]+-]*$/i.test(text)) return text;
  throw new InvalidArgumentError("Give an image, such as registry.example.com/fieldgate:0.1.0.");
}

/** The name must be valid for a Service, and leave room for the suffixes that the other objects add. */
export function installName(text: string): string {
  if (isDnsLabel(text) && /^[a-z].{0,52}$/.test(text)) return text;
  throw new InvalidArgumentError(
    'Give a name of at most 53 of a-z, 0-9 and "-", which starts with a letter.',
  );
}

/** Refuses the flags that affect the registration or other objects too, since `--server-arg` reaches only the server. */
function serverArg(text: string): string[] {
  if (!/^--(validators|no-built-in|mode|overrides|watch-overrides|port|namespace)(=|$)/.test(text))
    return [text];
  throw new InvalidArgumentError(
    "Give that flag to this command itself, since more than the server depends on it.",
  );
}

/** Only what the server reads, so that a new status or annotation restarts no pod. */
function overridesFile({ overrideObjects }: Registry): ShippedFile[] {
  const items = (overrideObjects as JsonObject[]).map(({ apiVersion, kind, metadata, spec }) => ({
    apiVersion,
    kind,
    metadata: { name: textAt(metadata, ["name"]) },
    spec,
  }));
  return items.length === 0
    ? []
    : [
        {
          volume: "overrides",
          text: `${JSON.stringify({ apiVersion: "v1", kind: "List", items }, null, 2)}\n`,
        },
      ];
}

async function shippedRules(flags: InstallFlags): Promise<ShippedRules> {
  const bundled = flags.validators.every(isPack) ? undefined : await bundleRules(flags, loadAndTellGaps);
  const registry = bundled?.registry ?? (await loadAndTellGaps(flags));
  const overrides = overridesFile(registry);
  const files = [
    ...(bundled && !flags.rulesInImage ? [{ volume: "rules", text: bundled.code } as const] : []),
    ...overrides,
  ];
  for (const file of files) refuseTooLarge(file, flags.chart !== undefined);
  const args = [
    ...(bundled ? [pathInPod("rules")] : flags.validators).map((one) => `--validators=${one}`),
    ...(flags.builtIn ? [] : ["--no-built-in"]),
    ...(flags.mode ?? []).map((one) => `--mode=${one}`),
    ...overrides.map(({ volume }) => `--overrides=${pathInPod(volume)}`),
  ];
  return { registry, exemptions: exemptionsOf(flags), denyCode: flags.denyCode, args, files };
}

function valuesOf(flags: InstallFlags): Values {
  return {
    ...DEFAULT_VALUES,
    image: flags.image ?? "",
    imagePullSecrets: flags.imagePullSecret.map((name) => ({ name })),
    replicaCount: flags.replicas,
    port: flags.port,
    extraArgs: flags.serverArg,
    watchOverrides: flags.watchOverrides === true,
    registration: { failOpen: flags.failOpen === true, timeoutSeconds: flags.timeout },
    certManager: { enabled: flags.certManager === true },
    serviceMonitor: { enabled: flags.serviceMonitor === true, labels: {} },
    audit: {
      ...DEFAULT_VALUES.audit,
      enabled: flags.audit === true || flags.reports === true,
      reports: flags.reports === true,
      reportGroup: flags.reportGroup,
    },
  };
}

/** Refuses unknown flags now. A pod would refuse them too, but only after the registration had been applied. */
function verifyServerArgs(args: readonly string[], command: Command): void {
  const programOf = (one: Command): Command => (one.parent ? programOf(one.parent) : one);
  const serve = programOf(command).commands.find((one) => one.name() === "serve") as Command;
  const { operands, unknown } = serve.parseOptions([...args]);
  const [stray] = [...operands, ...unknown];
  if (stray !== undefined)
    throw new InputError(`--server-arg: \`fieldgate serve\` has no flag ${quote(stray)}`);
}

export async function installOf(
  flags: InstallFlags,
  command: Command,
): Promise<{ readonly rules: ShippedRules; readonly values: Values }> {
  verifyServerArgs(flags.serverArg, command);
  if (flags.chart === undefined && flags.image === undefined)
    throw new InputError(
      "give --image, or set FIELDGATE_IMAGE, to the fieldgate image that you built and pushed",
    );
  return { rules: await shippedRules(flags), values: valuesOf(flags) };
}

export function addInstallOptions(command: Command): Command {
  command
    .addOption(
      withVariable(
        new Option("--image <image>", "the fieldgate image, of this release").argParser(imageReference),
      ),
    )
    .option("--name <name>", "what every object is named after", installName, DEFAULT_IDENTITY.name)
    .option(
      "--namespace <name>",
      "the server's namespace, which is always exempt",
      namespaceName,
      DEFAULT_IDENTITY.namespace,
    )
    .option(
      "--fail-open",
      "let a write through when the webhook cannot be called, as before the first pods are ready",
    )
    .option("--rules-in-image", `the image has the output of \`fieldgate bundle\` at ${pathInPod("rules")}`)
    .addOption(
      repeatable("--image-pull-secret <name>", "a Secret in the server's namespace", (text) => [
        objectName(text),
      ]),
    )
    .option("--replicas <count>", "how many pods", integer(1, 100), DEFAULT_VALUES.replicaCount)
    .option(
      "--port <port>",
      "the pod's port, to which the API server connects",
      integer(1, 65535),
      DEFAULT_VALUES.port,
    )
    .option(
      "--timeout <seconds>",
      "how long the API server waits for an answer",
      integer(1, 30),
      DEFAULT_VALUES.registration.timeoutSeconds,
    )
    .option("--cert-manager", "take certificates from cert-manager")
    .option("--service-monitor", "add a ServiceMonitor, for the Prometheus Operator")
    .option("--audit", "add a pod that runs `fieldgate audit --watch`")
    .addOption(repeatable("--server-arg <flag>", "another flag of `fieldgate serve`", serverArg))
    .addOption(watchOverridesOption())
    .addOption(denyCodeOption());
  return addMatchOptions(addReportsOptions(command, "add that pod, and have it write reports"));
}
