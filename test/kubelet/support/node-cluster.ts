import { join } from "node:path";
import { binary } from "../../cluster/support/api-server.js";
import { startCluster } from "../../cluster/support/cluster.js";
import { folderWith, readText } from "../../support/files.js";
import { issue } from "../../support/server.js";
import { daemonLogs, hasDaemonEnded, startDaemon } from "./daemons.js";
import { startGuest } from "./guest.js";
import { API_SERVICE, NETWORK, startNetwork } from "./network.js";
import { patiently } from "./patiently.js";

async function certificateFiles() {
  const { cert, key, ca } = await issue(["127.0.0.1", NETWORK.host, API_SERVICE]);
  const folder = folderWith({ cert, key, ca });
  return { cert: join(folder, "cert"), key: join(folder, "key"), ca: join(folder, "ca") };
}

function guestKubeconfig(cluster, caFile) {
  const config = JSON.parse(readText(cluster.config));
  config.clusters[0].cluster = {
    server: config.clusters[0].cluster.server.replace("127.0.0.1", NETWORK.host),
    "certificate-authority-data": btoa(readText(caFile)),
  };
  return config;
}

/** A whole cluster: the control plane as processes, and one node in a virtual machine. */
export async function startNodeCluster() {
  await startNetwork();
  const tls = await certificateFiles();
  const cluster = await startCluster(
    [
      "--bind-address=0.0.0.0",
      `--advertise-address=${NETWORK.host}`,
      "--endpoint-reconciler-type=lease",
      `--service-cluster-ip-range=${NETWORK.services}`,
      "--kubelet-preferred-address-types=InternalIP",
    ],
    tls,
  );
  const flags = [`--kubeconfig=${cluster.config}`, "--leader-elect=false", "--secure-port=0"];
  startDaemon(binary("kube-scheduler"), flags);
  startDaemon(binary("kube-controller-manager"), [
    ...flags,
    `--root-ca-file=${tls.ca}`,
    // A busy guest is late with its heartbeats.
    "--node-monitor-grace-period=10m",
    // The default is under /usr, and would be created.
    `--flex-volume-plugin-dir=${folderWith()}`,
  ]);
  startGuest(guestKubeconfig(cluster, tls.ca));

  const isReady = async () => {
    const { status, json } = await cluster.api("/api/v1/nodes/guest");
    return status === 200 && json.spec.taints === undefined;
  };
  try {
    await patiently("the node", async () => hasDaemonEnded() || (await isReady()));
    if (hasDaemonEnded()) throw new Error("a part of the cluster has ended");
  } catch (error) {
    await cluster.stop();
    throw new Error(`${error.message}\n${daemonLogs()}`);
  }
  return cluster;
}
