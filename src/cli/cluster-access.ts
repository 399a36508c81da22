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

/** Connects the server to its cluster. It never searches for a kubeconfig, and gives `undefined` outside a pod if there is none. */
export async function accessCluster({
  kubeconfig,
  namespace,
}: AccessFlags): Promise<ClusterAccess | undefined> {
  if (kubeconfig === undefined && !process.env.KUBERNETES_SERVICE_HOST) return undefined;
  const { ApiClient } = await import("../k8s/cluster/api-client.js");
  const config =
    kubeconfig === undefined
      ? (await import("../k8s/cluster/pod-connection.js")).podConnection()
      : (await import("../k8s/cluster/kubeconfig.js")).loadKubeConfig({ files: [kubeconfig] });
  return {
    api: new ApiClient(config, API_TIMEOUT_MS),
    namespace: namespace ?? config.namespace ?? "fieldgate-system",
  };
}

export async function demandAccess(
  pending: Promise<ClusterAccess | undefined>,
  neededBy: string,
): Promise<ClusterAccess> {
  const access = await pending;
  if (access === undefined) throw new InputError(`${neededBy} needs a pod's credentials, or --kubeconfig`);
  return access;
}
