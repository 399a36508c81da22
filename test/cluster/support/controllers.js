import { spawn } from "node:child_process";
import { binary } from "./api-server.js";

/** Runs kube-controller-manager with these controllers alone, and gives a function that stops it. */
export function startControllers(cluster, names) {
  const flags = [
    `--kubeconfig=${cluster.config}`,
    `--controllers=${names}`,
    "--secure-port=0",
    "--leader-elect=false",
  ];
  const child = spawn(binary("kube-controller-manager"), flags, { stdio: "ignore", env: {} });
  return () => child.kill("SIGKILL");
}
