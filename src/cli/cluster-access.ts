import { InputError } from "../base/text/input-error.js";
import type { ApiClient } from "../k8s/cluster/api-client.js";

const API_TIMEOUT_MS = 10_000;

export interface AccessFlags {
  readonly kubeconfig?: string;
  readonly namespace?: string;
}

export interface ClusterAccess {
  readonly api: ApiClient;
  /** The namespace that the server runs in. */
  readonly namespace: string;
}

/**
 * Connects the server to its cluster, and never searches for a kubeconfig.
 * An error names `neededBy` as what needs the access.
 */
export async function accessCluster(
  { kubeconfig, namespace }: AccessFlags,
  neededBy: string,
): Promise<ClusterAccess> {
  if (kubeconfig === undefined && !process.env.KUBERNETES_SERVICE_HOST)
    throw new InputError(`${neededBy} needs a pod's credentials, or --kubeconfig`);
  const { loadKubeConfig } = await import("../k8s/cluster/kubeconfig.js");
  const { ApiClient } = await import("../k8s/cluster/api-client.js");
  const config = loadKubeConfig({ files: kubeconfig === undefined ? [] : [kubeconfig] });
  return {
    api: new ApiClient(config, API_TIMEOUT_MS),
    namespace: namespace ?? config.namespace ?? "fieldgate-system",
  };
}
