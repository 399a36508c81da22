import type { Command } from "commander";
import { counted } from "../base/text/words.js";
import { integer, namespaceName } from "./options.js";
import { addReportOptions, openReport, type ReportFlags } from "./reporting.js";
import { print } from "./terminal.js";
import { addContextOptions, type ContextFlags, usersCluster } from "./users-cluster.js";

interface AuditFlags extends ReportFlags, ContextFlags {
  readonly namespace?: string;
  readonly chunkSize: number;
  readonly clusterOverrides: boolean;
}

/** Rewrites one line of the terminal; an empty text clears it. */
function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

async function run(flags: AuditFlags): Promise<void> {
  const api = await usersCluster(flags);
  const { audit } = await import("../scan/audit/audit.js");

  const { registry, report } = await openReport(flags, (text) => {
    showProgress("");
    print(text);
  });
  const onProgress = (kind: string, objects: number): void =>
    showProgress(`${kind}: ${counted(objects, "object")}`);
  await audit(
    { ...flags, registry, api, namespace: flags.namespace, pageSize: flags.chunkSize, onProgress },
    report,
  );
  showProgress("");
  process.exitCode = report.end(flags);
}

export function addAudit(program: Command): void {
  const command = addContextOptions(program.command("audit"))
    .description("judge the objects that a cluster has stored")
    .option("-n, --namespace <name>", "only this namespace (default: all)", namespaceName)
    .option("--no-cluster-overrides", "leave out the RuleOverrides that the cluster has")
    .option("--chunk-size <objects>", "how many objects to list at a time", integer(1, 10_000), 100);
  addReportOptions(command).action(run);
}
