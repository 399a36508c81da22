import { join } from "node:path";
import { fieldgate, until } from "../../support/processes.js";
import { succeeded } from "./cluster.js";

export const NAMESPACE = "fieldgate-system";

/** Creates the server's ServiceAccount, with no right at all, and gives its token. */
export async function accountToken(cluster) {
  const accounts = `/api/v1/namespaces/${NAMESPACE}/serviceaccounts`;
  await cluster.api("/api/v1/namespaces", { body: { metadata: { name: NAMESPACE } } });
  await cluster.api(accounts, { body: { metadata: { name: "fieldgate" } } });
  return succeeded(await cluster.api(`${accounts}/fieldgate/token`, { body: { spec: {} } })).status.token;
}

export async function applyManifests(cluster, args) {
  const { code, stdout, stderr } = await fieldgate(["manifests", ...args]);
  if (code !== 0) throw new Error(stderr);
  await cluster.must(["apply", "-f", "-"], stdout);
}

/** Grants what `manifests rbac` prints, and no more. */
export const grantRights = (cluster, flags) => applyManifests(cluster, ["rbac", ...flags]);

export const register = (cluster, { url, folder }, flags) =>
  applyManifests(cluster, [
    "webhook",
    `--url=${url}`,
    `--ca-file=${join(folder, "ca.crt")}`,
    "--exempt-user=seeder",
    ...flags,
  ]);

export const untilReady = (server) =>
  until("the server to be ready", async () => (await server.probe("/readyz")).ok);

/** Runs `make` for each number below `count`, a few at a time. */
export async function inParallel(count, make) {
  let next = 0;
  const work = async () => {
    while (next < count) await make(next++);
  };
  await Promise.all(Array.from({ length: 16 }, work));
}

/** The value of one series, such as `cache_objects{resource="secrets"}`. */
export async function metric(server, series) {
  const line = (await server.metrics()).split("\n").find((one) => one.startsWith(`fieldgate_${series} `));
  return Number(line?.split(" ").at(-1));
}
