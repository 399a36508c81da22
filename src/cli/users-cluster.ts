// How a command that a person runs reaches a cluster.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { Command } from "commander";
import { InputError } from "../base/text/input-error.js";
import type { ApiClient } from "../k8s/cluster/api-client.js";

const API_TIMEOUT_MS = 60_000;

export interface ContextFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
}

/** Chooses the files as kubectl does, except that it never falls back to localhost:8080. */
function kubeconfigFiles({ kubeconfig }: ContextFlags): string[] {
  if (kubeconfig !== undefined) return [kubeconfig];
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST } = process.env;
  const candidates = KUBECONFIG ? KUBECONFIG.split(delimiter) : [join(homedir(), ".kube", "config")];
  const files = candidates.filter((file) => existsSync(file));
  if (files.length === 0 && (KUBECONFIG || !KUBERNETES_SERVICE_HOST)) {
    throw new InputError(`no kubeconfig at ${candidates.join(" or ")}; give --kubeconfig`);
  }
  return files;
}

export async function usersCluster(flags: ContextFlags): Promise<ApiClient> {
  const files = kubeconfigFiles(flags);
  const { loadKubeConfig } = await import("../k8s/cluster/kubeconfig.js");
  const { ApiClient } = await import("../k8s/cluster/api-client.js");
  return new ApiClient(loadKubeConfig({ files, context: flags.context }), API_TIMEOUT_MS, {
    isPatient: true,
  });
}

export function addContextOptions(command: Command): Command {
  return command
    .option(
      "--kubeconfig <file>",
      "the kubeconfig (default: $KUBECONFIG, ~/.kube/config or the pod's credentials)",
    )
    .option("--context <name>", "the kubeconfig's context (default: its current one)");
}
