import { type Command, Option } from "commander";
import { counted } from "../base/text/words.js";
import type { Registry } from "../engine/registry/registry.js";
import { DEFAULT_IDENTITY } from "../generate/install/values.js";
import type { ApiClient } from "../k8s/cluster/api-client.js";
import type { AuditScope } from "../scan/audit/plan.js";
import type { WriterSettings } from "../scan/reports/writer.js";
import type { WatchFlags } from "./audit-watch.js";
import { loadRegistry } from "./load-registry.js";
import {
  integer,
  logLevelOption,
  namespaceName,
  probePortOption,
  repeatable,
  withVariable,
} from "./options.js";
import { addReportOptions, openReport, type ReportFlags } from "./reporting.js";
import { addReportsOptions, type ReportsFlags } from "./reports-flags.js";
import { print, tell } from "./terminal.js";
import { addContextOptions, type ContextFlags, usersCluster } from "./users-cluster.js";

interface AuditFlags extends ReportFlags, ReportsFlags, ContextFlags, WatchFlags {
  readonly namespace?: string;
  readonly exemptNamespace: readonly string[];
  readonly chunkSize: number;
  readonly clusterOverrides: boolean;
  readonly watch?: boolean;
  readonly name: string;
  readonly writeRate: number;
}

/** Rewrites one line of the terminal; an empty text clears it. */
function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

function scopeOf(flags: AuditFlags, registry: Registry, api: ApiClient): AuditScope {
  return {
    registry,
    api,
    namespace: flags.namespace,
    exemptNamespaces: flags.exemptNamespace,
    pageSize: flags.chunkSize,
  };
}

function writingOf({ reports, reportGroup, name, writeRate }: AuditFlags): WriterSettings | undefined {
  return reports ? { group: reportGroup, name, writesPerSecond: writeRate } : undefined;
}

async function runOnce(flags: AuditFlags, api: ApiClient): Promise<void> {
  const { audit } = await import("../scan/audit/audit.js");
  const { registry, report } = await openReport(flags, (text) => {
    showProgress("");
    print(text);
  });
  const [scope, writing] = [scopeOf(flags, registry, api), writingOf(flags)];
  const reports = writing && new (await import("../scan/reports/one-time.js")).OneTimeReports(scope, writing);
  const onProgress = (kind: string, objects: number): void =>
    showProgress(`${kind}: ${counted(objects, "object")}`);
  await audit({ ...scope, clusterOverrides: flags.clusterOverrides, reports, onProgress }, report);
  showProgress("");
  process.exitCode = report.end(flags);
  const counts = reports?.counts;
  if (counts)
    tell(`reports: ${counts.created} created, ${counts.updated} updated, ${counts.deleted} deleted`);
}

async function run(flags: AuditFlags): Promise<void> {
  const api = await usersCluster(flags);
  if (!flags.watch) return runOnce(flags, api);
  const registry = await loadRegistry({ ...flags, watchOverrides: flags.clusterOverrides });
  await (await import("./audit-watch.js")).watchCluster(
    scopeOf(flags, registry, api),
    writingOf(flags),
    flags,
  );
}

export function addAudit(program: Command): void {
  const watch = new Option("--watch", "go on following the cluster, and serve metrics");
  const command = addContextOptions(program.command("audit"))
    .description("judge the objects that a cluster has stored")
    .option("-n, --namespace <name>", "only this namespace (default: all)", namespaceName)
    .addOption(
      repeatable("--exempt-namespace <name>", "leave this namespace out", (text) => [namespaceName(text)]),
    )
    .option("--no-cluster-overrides", "leave out the RuleOverrides that the cluster has")
    .option("--chunk-size <objects>", "how many objects to list at a time", integer(1, 10_000), 100)
    .addOption(watch.conflicts(["output", "baseline", "failOnWarnings", "failOnEmpty"]))
    .addOption(
      withVariable(new Option("--host <address>", "with --watch, the address to listen on (default: all)")),
    )
    .addOption(withVariable(probePortOption()))
    .addOption(withVariable(logLevelOption("with --watch, violations are logged at info")));
  addReportsOptions(command, "write a report for each object with a violation")
    .option(
      "--name <name>",
      "the audit's name; it touches only its own reports",
      namespaceName,
      DEFAULT_IDENTITY.name,
    )
    .option("--write-rate <reports>", "how many reports to write a second, at most", integer(1, 10_000), 50);
  addReportOptions(command).action(run);
}
