import { type Command, Option } from "commander";
import type { Logger } from "pino";
import { listed } from "../base/text/words.js";
import { resourceName } from "../engine/lookups/bound-lookup.js";
import type { Registry } from "../engine/registry/registry.js";
import type { DenyCode } from "../k8s/field/status.js";
import { DEFAULT_BUDGET_MS } from "../rules/js/budget.js";
import type { CertificateSource } from "../webhook/certs/key-pair.js";
import type { LiveCluster } from "../webhook/live/live-cluster.js";
import type { LoadedRules } from "../webhook/server/enforcement.js";
import { type AccessFlags, accessCluster } from "./cluster-access.js";
import { type RegistryFlags, type RuleSet, registryOf } from "./load-registry.js";
import {
  builtInOption,
  denyCodeOption,
  duration,
  integer,
  modeOption,
  namespaceName,
  validatorsOption,
  withVariable,
} from "./options.js";
import { tell, tellOfRejection } from "./terminal.js";
import { PACKAGE_ROOT } from "./version.js";

const LOG_LEVELS = ["info", "warn", "error", "silent"] as const;

export interface ServerFlags extends RegistryFlags, AccessFlags {
  readonly port: number;
  readonly probePort: number;
  readonly denyCode: DenyCode;
  readonly bodyLimit: number;
  readonly requestTimeout: number;
  readonly reviewBudget: number;
  readonly logLevel: (typeof LOG_LEVELS)[number];
}

export interface Observers {
  readonly log: Logger;
  onRegistration(webhooks: readonly unknown[]): void;
}

export interface ServerSetup {
  readonly rules: RuleSet;
  readonly host: string | undefined;
  readonly clientCa: string | undefined;
  readonly shutdownDelayMs: number;
  /**
   * If true and there is no `--kubeconfig`, the server starts anyway.
   * It skips the rules that read other objects, and says so.
   */
  readonly mayLackCluster: boolean;
  certificates(observers: Observers): Promise<CertificateSource>;
}

export interface Served {
  readonly port: number;
  /** Replaces the rules. If the promise rejects, the old rules stay in force. */
  reload(rules: RuleSet): Promise<void>;
  readonly ended: Promise<void>;
}

/** The flags that `serve` and `dev` share. */
export function addServerOptions(command: Command): Command {
  const options = [
    new Option("--port <port>", "the HTTPS port for reviews").argParser(integer(0, 65535)).default(9443),
    new Option("--probe-port <port>", "the HTTP port for /healthz, /readyz and /metrics")
      .argParser(integer(0, 65535))
      .default(8081),
    // The default fits an object and its old form, each of etcd's 1.5 MiB, even if JSON takes six bytes for
    // every character.
    new Option("--body-limit <MiB>", "the largest review").argParser(integer(1, 256)).default(20),
    new Option("--request-timeout <duration>", "how long a review may take to arrive")
      .argParser(duration("1s", "10m"))
      .default(30_000, "30s"),
    new Option("--review-budget <duration>", "how long the rules may take over one review")
      .argParser(duration("0.01s", "30s"))
      .default(DEFAULT_BUDGET_MS, "1s"),
    new Option(
      "--kubeconfig <file>",
      "for --cert-secret, and for rules that read other objects (default: the pod's credentials)",
    ),
    new Option(
      "--namespace <name>",
      "the server's own, which holds its Secret and its claims (default: the pod's)",
    ).argParser(namespaceName),
    new Option("--log-level <level>", "decisions are logged at info").choices(LOG_LEVELS).default("info"),
  ];
  for (const option of options) command.addOption(withVariable(option));
  return command
    .addOption(modeOption())
    .addOption(denyCodeOption())
    .addOption(validatorsOption())
    .addOption(builtInOption());
}

/** Connects to the cluster only if some rule reads other objects. */
async function clusterFor(
  registry: Registry,
  flags: ServerFlags,
  setup: ServerSetup,
  log: Logger,
): Promise<LiveCluster | undefined> {
  const { lookups } = registry;
  if (lookups.length === 0) return undefined;
  const resources = listed([...new Set(lookups.map(({ kind }) => resourceName(kind)))], "and");
  if (setup.mayLackCluster && flags.kubeconfig === undefined) {
    tell(`note: the rules that read ${resources} are not checked; give --kubeconfig to read a cluster`);
    return undefined;
  }
  const access = await accessCluster(flags, `reading ${resources}`);
  const { LiveCluster } = await import("../webhook/live/live-cluster.js");
  return new LiveCluster({ ...access, lookups, log });
}

/** Starts the server, and stops it at SIGTERM or SIGINT. */
export async function runServer(flags: ServerFlags, setup: ServerSetup): Promise<Served> {
  const [{ createLog }, { startServer }, { RegistrationMonitor }] = await Promise.all([
    import("../webhook/server/log.js"),
    import("../webhook/server/server.js"),
    import("../webhook/server/registration-monitor.js"),
  ]);
  const { log, output } = createLog(flags.logLevel);
  async function load(rules: RuleSet): Promise<LoadedRules> {
    const registry = await registryOf(rules);
    return { rules, registry, cluster: await clusterFor(registry, flags, setup, log) };
  }

  const loaded = await load(setup.rules);
  const registration = new RegistrationMonitor(loaded.registry, log);
  const server = await startServer(loaded, {
    ...flags,
    ...setup,
    log,
    output,
    registration,
    entry: new URL("dist/cli/thread.js", PACKAGE_ROOT),
    budgetMs: flags.reviewBudget,
    certificates: await setup.certificates({ log, onRegistration: (webhooks) => registration.see(webhooks) }),
    bodyLimit: flags.bodyLimit * 1024 * 1024,
    requestTimeoutMs: flags.requestTimeout,
  });

  // From here on, the server logs unhandled rejections itself.
  process.off("unhandledRejection", tellOfRejection);

  const signalled = new Promise<number>((resolve) => {
    process.on("SIGTERM", () => resolve(setup.shutdownDelayMs));
    process.on("SIGINT", () => resolve(0));
  });
  return {
    port: server.port,
    reload: async (rules) => server.replaceRules(await load(rules)),
    ended: signalled.then(server.stop).then(() => output.close()),
  };
}
