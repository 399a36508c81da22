import { spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent } from "node:https";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { call } from "../../support/http.js";
import { until } from "../../support/processes.js";

/** Users of the test cluster, by their groups. All but `nobody` may do anything. */
const USERS = {
  admin: "system:masters",
  seeder: "system:masters",
  restorer: '"system:masters,restorers"',
  "system:kube-controller-manager": "system:masters",
  nobody: "nobodies",
};

export function binary(name) {
  const folders = [process.env.KUBEBUILDER_ASSETS, ...(process.env.PATH ?? "").split(delimiter)];
  const found = folders
    .filter(Boolean)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (found) return found;
  throw new Error(
    `${name} is in neither KUBEBUILDER_ASSETS nor PATH. Run: export KUBEBUILDER_ASSETS=$(scripts/install-cluster-tools.sh)`,
  );
}

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** etcd and kube-apiserver on loopback. Every ClusterIP is a loopback address too. `tls` names files. */
export async function startApiServer(extraFlags = [], tls = undefined) {
  const [etcdBinary, serverBinary] = [binary("etcd"), binary("kube-apiserver")];
  const folder = mkdtempSync(join(tmpdir(), "fieldgate-cluster-"));
  const file = (name) => join(folder, name);
  const [port, etcdPort, peerPort] = await freePorts(3);
  const [url, etcdUrl, peerUrl] = [
    `https://127.0.0.1:${port}`,
    `http://127.0.0.1:${etcdPort}`,
    `http://127.0.0.1:${peerPort}`,
  ];
  const tokens = Object.fromEntries(Object.keys(USERS).map((user) => [user, randomUUID()]));
  writeFileSync(
    file("tokens.csv"),
    Object.entries(USERS)
      .map(([user, groups]) => `${tokens[user]},${user},${user},${groups}\n`)
      .join(""),
  );
  writeFileSync(
    file("sa.key"),
    generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" }),
  );

  const launch = (command, args) => {
    const log = openSync(file("log"), "a");
    const child = spawn(command, args, { stdio: ["ignore", log, log], env: {} });
    const exited = once(child, "exit");
    return () => child.kill("SIGKILL") && exited;
  };
  const stopEtcd = launch(etcdBinary, [
    `--data-dir=${file("etcd")}`,
    `--listen-client-urls=${etcdUrl}`,
    `--advertise-client-urls=${etcdUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ]);

  const agent = new Agent({ keepAlive: true });
  const caFile = tls?.ca ?? file("certs/apiserver.crt");
  let ca;
  const api = (path, { as = "admin", token = tokens[as], type = "application/json", ...options } = {}) =>
    call(url + path, {
      agent,
      ca,
      allowPartialTrustChain: true,
      headers: { authorization: `Bearer ${token}`, "content-type": type },
      ...options,
    });

  let stopServer;
  async function resume() {
    stopServer = launch(serverBinary, [
      `--etcd-servers=${etcdUrl}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      `--secure-port=${port}`,
      `--cert-dir=${file("certs")}`,
      `--token-auth-file=${file("tokens.csv")}`,
      "--authorization-mode=RBAC",
      `--service-account-key-file=${file("sa.key")}`,
      `--service-account-signing-key-file=${file("sa.key")}`,
      "--service-account-issuer=https://127.0.0.1",
      "--service-cluster-ip-range=127.200.0.0/16",
      ...(tls ? [`--tls-cert-file=${tls.cert}`, `--tls-private-key-file=${tls.key}`] : []),
      ...extraFlags,
    ]);
    await until(
      "the API server",
      async () => {
        ca = readFileSync(caFile);
        return (
          (await api("/readyz")).status === 200 && (await api("/api/v1/namespaces/default")).status === 200
        );
      },
      90,
    );
  }

  async function stop() {
    agent.destroy();
    await Promise.all([stopServer(), stopEtcd()]);
    rmSync(folder, { recursive: true, force: true });
  }

  function kubeconfig(token = tokens.admin) {
    const path = file(`kubeconfig-${randomUUID()}`);
    const users = { test: token, nobody: tokens.nobody };
    const config = {
      apiVersion: "v1",
      kind: "Config",
      "current-context": "test",
      clusters: [{ name: "test", cluster: { server: url, "certificate-authority": caFile } }],
      users: Object.entries(users).map(([name, one]) => ({ name, user: { token: one } })),
      contexts: Object.keys(users).map((name) => ({ name, context: { cluster: "test", user: name } })),
    };
    writeFileSync(path, JSON.stringify(config));
    return path;
  }

  try {
    await resume();
  } catch (error) {
    const log = readFileSync(file("log"), "utf8").slice(-3000);
    await stop();
    throw new Error(`${error.message}\n${log}`);
  }
  return { api, folder, etcdUrl, kubeconfig, pause: () => stopServer(), resume, stop };
}
