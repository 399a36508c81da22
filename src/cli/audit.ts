import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { Command } from "commander";
import { InputError } from "../text/input-error.js";
import { counted } from "../text/words.js";
import { loadRegistry } from "./load-registry.js";
import { integer, namespaceName } from "./options.js";
import { addReportOptions, createReport, type ReportFlags } from "./reporting.js";
import { print } from "./terminal.js";

const API_TIMEOUT_MS = 60_000;

interface AuditFlags extends ReportFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly namespace?: string;
  readonly chunkSize: number;
}

/** As kubectl chooses, except that it never falls back to localhost:8080. */
function kubeconfigFiles({ kubeconfig }: AuditFlags): string[] {
  if (kubeconfig !== undefined) return [kubeconfig];
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST } = process.env;
  const candidates = KUBECONFIG ? KUBECONFIG.split(delimiter) : [join(homedir(), ".kube", "config")];
  const files = candidates.filter((file) => existsSync(file));
  if (files.length === 0 && (KUBECONFIG || !KUBERNETES_SERVICE_HOST)) {
    throw new InputError(`no kubeconfig at ${candidates.join(" or ")}; give --kubeconfig`);
  }
  return files;
}

/** Rewrites one line of the terminal; an empty text clears it. */
function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

async function run(flags: AuditFlags): Promise<void> {
  const registry = await loadRegistry(flags);
  const files = kubeconfigFiles(flags);
  const { loadKubeConfig } = await import("../cluster/kubeconfig.js");
  const { ApiClient } = await import("../cluster/api-client.js");
  const { audit } = await import("../audit/audit.js");

  const api = new ApiClient(loadKubeConfig({ files, context: flags.context }), API_TIMEOUT_MS, {
    isPatient: true,
  });
  const report = await createReport(flags, registry, (text) => {
    showProgress("");
    print(text);
  });
  const onProgress = (kind: string, objects: number): void =>
    showProgress(`${kind}: ${counted(objects, "object")}`);
  await audit({ registry, api, namespace: flags.namespace, pageSize: flags.chunkSize, onProgress }, report);
  showProgress("");
  process.exitCode = report.end(flags.failOnWarnings === true);
}

export function addAudit(program: Command): void {
  const command = program
    .command("audit")
    .description("judge the objects that a cluster has stored")
    .option(
      "--kubeconfig <file>",
      "the kubeconfig (default: $KUBECONFIG, ~/.kube/config or the pod's credentials)",
    )
    .option("--context <name>", "the kubeconfig's context (default: its current one)")
    .option("-n, --namespace <name>", "only this namespace (default: all)", namespaceName)
    .option("--chunk-size <objects>", "how many objects to list at a time", integer(1, 10_000), 100);
  addReportOptions(command).action(run);
}
