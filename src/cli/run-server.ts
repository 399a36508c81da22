import { type Command, Option } from "commander";
import type { Logger } from "pino";
import { messageOf } from "../base/text/printing.js";
import { listed } from "../base/text/words.js";
import { resourceName } from "../engine/lookups/bound-lookup.js";
import type { Registry } from "../engine/registry/registry.js";
import type { DenyCode } from "../k8s/field/status.js";
import { DEFAULT_BUDGET_MS } from "../rules/js/budget.js";
import type { CertificateSource } from "../webhook/certs/key-pair.js";
import type { LiveCluster } from "../webhook/live/live-cluster.js";
import type { OverrideFollower } from "../webhook/overrides/follower.js";
import type { LoadedRules } from "../webhook/server/enforcement.js";
import { type AccessFlags, accessCluster, type ClusterAccess, demandAccess } from "./cluster-access.js";
import { examinedRegistry, type RegistryFlags, type RuleSet } from "./load-registry.js";
import {
  addRuleOptions,
  denyCodeOption,
  duration,
  integer,
  logLevelOption,
  namespaceName,
  probePortOption,
  watchOverridesOption,
  withVariable,
} from "./options.js";
import { tell, tellOfRejection } from "./terminal.js";
import { PACKAGE_ROOT, VERSION } from "./version.js";

export interface ServerFlags extends RegistryFlags, AccessFlags {
  readonly port: number;
  readonly probePort: number;
  readonly denyCode: DenyCode;
  readonly bodyLimit: number;
  readonly requestTimeout: number;
  readonly reviewBudget: number;
  readonly functionMemory: number;
  readonly logLevel: string;
}

export interface Surroundings {
  readonly log: Logger;
  /** Credentials that cannot be read stop the server only if something needs them. */
  readonly access: Promise<ClusterAccess | undefined>;
}

export interface ServerSetup {
  rules(): Promise<RuleSet>;
  readonly host: string | undefined;
  readonly clientCa: string | undefined;
  readonly shutdownDelayMs: number;
  /**
   * The name of the server's registration. A server with none is only for trying rules out:
   * without `--kubeconfig` it skips those that read other objects, and says so.
   */
  readonly registration: string | undefined;
  certificates(surroundings: Surroundings): Promise<CertificateSource>;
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
    probePortOption(),
    // The default fits an object and its old form, each of etcd's 1.5 MiB, even if JSON takes six bytes for
    // every character.
    new Option("--body-limit <MiB>", "the largest review").argParser(integer(1, 256)).default(20),
    new Option("--request-timeout <duration>", "how long a review may take to arrive")
      .argParser(duration("1s", "10m"))
      .default(30_000, "30s"),
    new Option("--review-budget <duration>", "how long the rules may take over one review")
      .argParser(duration("0.01s", "30s"))
      .default(DEFAULT_BUDGET_MS, "1s"),
    new Option("--function-memory <MiB>", "the memory at which a process that runs functions is ended")
      .argParser(integer(128, 16_384))
      .default(384),
    new Option("--kubeconfig <file>", "how to reach the cluster (default: the pod's credentials)"),
    new Option(
      "--namespace <name>",
      "the server's own, which holds its Secret and its claims (default: the pod's)",
    ).argParser(namespaceName),
    logLevelOption("decisions are logged at info"),
  ];
  for (const option of options) command.addOption(withVariable(option));
  return addRuleOptions(command).addOption(watchOverridesOption()).addOption(denyCodeOption());
}

async function clusterFor(
  { lookups }: Registry,
  { registration }: ServerSetup,
  { access, log }: Surroundings,
): Promise<LiveCluster | undefined> {
  if (lookups.length === 0) return undefined;
  const resources = listed([...new Set(lookups.map(({ kind }) => resourceName(kind)))], "and");
  if (registration === undefined && (await access) === undefined) {
    tell(`note: the rules that read ${resources} are not checked; give --kubeconfig to read a cluster`);
    return undefined;
  }
  const { LiveCluster } = await import("../webhook/live/live-cluster.js");
  return new LiveCluster({ ...(await demandAccess(access, `reading ${resources}`)), lookups, log });
}

async function followerFor(
  registry: Registry,
  { access, log }: Surroundings,
): Promise<OverrideFollower | undefined> {
  if (!registry.watchesOverrides) return undefined;
  const { api } = await demandAccess(access, "--watch-overrides");
  return new (await import("../webhook/overrides/follower.js")).OverrideFollower(registry, api, log);
}

/** Starts the server, and stops it at SIGTERM or SIGINT. */
export async function runServer(flags: ServerFlags, setup: ServerSetup): Promise<Served> {
  const { log, output } = (await import("../base/service/log.js")).createLog(flags.logLevel);
  // The line is written before the step, which may hold the event loop for seconds on a slow node.
  function announce(step: string, fields: object = {}): Promise<void> {
    log.info(fields, step);
    return output.drain();
  }

  await announce("starting", { version: VERSION });
  const { registration } = setup;
  const access =
    (registration ?? flags.kubeconfig) === undefined ? Promise.resolve(undefined) : accessCluster(flags);
  const api = await access.then(
    (given) => given?.api,
    (error: unknown) => void log.warn({ error: messageOf(error) }, "the credentials cannot be read"),
  );
  async function load(rules: RuleSet): Promise<LoadedRules> {
    const registry = await examinedRegistry(rules);
    const follower = await followerFor(registry, { access, log });
    return { rules, registry, follower, cluster: await clusterFor(registry, setup, { access, log }) };
  }

  await announce("loading the rules");
  const loaded = await load(await setup.rules());
  await announce("loading the HTTPS server", { kinds: loaded.registry.kinds.map(({ kind }) => kind) });
  const { startServer } = await import("../webhook/server/server.js");
  const server = await startServer(loaded, {
    ...flags,
    ...setup,
    log,
    output,
    monitoring: registration === undefined ? undefined : { api, registration },
    entry: new URL("dist/cli/judging-process.js", PACKAGE_ROOT),
    budgetMs: flags.reviewBudget,
    maxMebibytes: flags.functionMemory,
    certificates: await setup.certificates({ access, log }),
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
    ended: signalled.then(server.stop).then(() => output.drain()),
  };
}
