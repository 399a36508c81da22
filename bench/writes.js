import { join } from "node:path";
import { startCluster, succeeded } from "../test/cluster/support/cluster.js";
import { named } from "../test/support/objects.js";
import { fieldgate } from "../test/support/processes.js";
import { atMost, percentile, table } from "./figures.js";
import { ROUNDS } from "./load.js";
import { pod, podCreation } from "./pod.js";
import { certificates, FIELDGATE, RESTRICTED, start } from "./servers.js";

const [WARM_UP, WRITES] = [30, 100];
const ADMISSIONS = ["none", "policies", "webhook", "pod-security"];

const inNamespace = (namespace, name) => named(pod(), name, { namespace });

/** Each admission gets a namespace, from which the others are kept. */
async function prepare(cluster, server) {
  for (const name of ADMISSIONS) await cluster.must(["create", "namespace", name]);
  await cluster.must(["label", "namespace", "pod-security", "pod-security.kubernetes.io/enforce=restricted"]);
  const commands = {
    policies: ["policy"],
    webhook: ["webhook", `--url=${server.url}`, `--ca-file=${join(certificates, "ca.crt")}`],
  };
  for (const [own, command] of Object.entries(commands)) {
    const exempt = ADMISSIONS.filter((name) => name !== own).map((name) => `--exempt-namespace=${name}`);
    await cluster.must(
      ["create", "-f", "-"],
      (await fieldgate(["manifests", ...command, "--no-built-in", RESTRICTED, ...exempt])).stdout,
    );
  }
  for (const name of ADMISSIONS) {
    const root = inNamespace(name, "root");
    root.spec.securityContext.runAsUser = 0;
    await cluster.untilAnswers(root, ({ status }) =>
      name === "none" ? status === 201 : status === 403 || status === 422,
    );
  }
}

async function timeWrites(cluster, namespace, round) {
  const times = [];
  for (let count = 0; count < WARM_UP + WRITES; count++) {
    const object = inNamespace(namespace, `pod-${round}-${count}`);
    const began = performance.now();
    succeeded(await cluster.create(object));
    times.push(performance.now() - began);
  }
  return times.slice(WARM_UP);
}

/** Stored creates of a Pod, one after another. */
export async function writes() {
  const cluster = await startCluster(["--disable-admission-plugins=ServiceAccount"]);
  const server = await start({ ...FIELDGATE, flags: [RESTRICTED] }, podCreation(true).body);
  try {
    await prepare(cluster, server);
    const times = ADMISSIONS.map(() => []);
    for (let round = 0; round < ROUNDS; round++)
      for (const [at, name] of ADMISSIONS.entries())
        times[at].push(...(await timeWrites(cluster, name, round)));
    const rows = ADMISSIONS.map((name, at) => [
      name,
      percentile(times[at], 0.5),
      percentile(times[at], 0.99),
    ]);
    table("A Pod through the API server", ["Admission", "p50 ms", "p99 ms"], rows);
    return [atMost("A write under the policies over one with no admission", rows[1][1] / rows[0][1], 2)];
  } finally {
    await Promise.all([cluster.stop(), server.stop()]);
  }
}
