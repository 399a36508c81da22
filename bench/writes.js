import { join } from "node:path";
import { startCluster, succeeded } from "../test/cluster/support/cluster.js";
import { named, tenant } from "../test/support/objects.js";
import { fieldgate } from "../test/support/processes.js";
import { percentile, table } from "./figures.js";
import { ROUNDS } from "./load.js";
import { certificates, FIELDGATE, start } from "./servers.js";
import { cluster as cloudStackWith, clusterUpdate } from "./workloads.js";

const DOMAIN_COUNTS = [3, 50];
const [WARM_UP, WRITES] = [50, 100];

/** Stored updates, one after another, each of which renames a failure domain. */
async function timeWrites(cluster, name, domainCount) {
  let stored = succeeded(await cluster.create(named(cloudStackWith(domainCount), name)));
  const times = [];
  for (let count = 0; count < WARM_UP + WRITES; count++) {
    stored.spec.failureDomains.at(-1).name = `renamed-${count}`;
    const began = performance.now();
    stored = succeeded(await cluster.update(stored, stored));
    times.push(performance.now() - began);
  }
  return times.slice(WARM_UP);
}

async function measure(cluster, server) {
  const admissions = {
    none: undefined,
    webhook: (
      await fieldgate([
        "manifests",
        "webhook",
        `--url=${server.url}`,
        `--ca-file=${join(certificates, "ca.crt")}`,
      ])
    ).stdout,
    policies: (await fieldgate(["manifests", "policy"])).stdout,
  };
  const rows = Object.keys(admissions).flatMap((name) =>
    DOMAIN_COUNTS.map((domains) => ({ name, domains, times: [] })),
  );
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, manifests] of Object.entries(admissions)) {
      if (manifests) await cluster.must(["create", "-f", "-"], manifests);
      await cluster.untilAnswers(cloudStackWith(0), ({ status }) => status === (manifests ? 422 : 201));
      for (const { domains, times } of rows.filter((row) => row.name === name)) {
        times.push(...(await timeWrites(cluster, `${name}-${domains}-${round}`, domains)));
      }
      if (manifests) await cluster.must(["delete", "-f", "-"], manifests);
      await cluster.untilAnswers(tenant(["x"]), ({ status }) => status === 201);
    }
  }
  return rows
    .sort((a, b) => a.domains - b.domains)
    .map(({ name, domains, times }) => [domains, name, percentile(times, 0.5), percentile(times, 0.99)]);
}

export async function writes() {
  const [cluster, server] = [await startCluster(), await start(FIELDGATE, clusterUpdate(3, true).body)];
  try {
    await cluster.installExampleCrds();
    table(
      "A write through the API server",
      ["Failure domains", "Admission", "p50 ms", "p99 ms"],
      await measure(cluster, server),
    );
    return [];
  } finally {
    await Promise.all([cluster.stop(), server.stop()]);
  }
}
