import { startCluster, succeeded } from "../test/cluster/support/cluster.js";
import { until } from "../test/support/processes.js";
import { atMost, median, medianRatio, table } from "./figures.js";
import { load, ROUNDS } from "./load.js";
import { podCreation } from "./pod.js";
import { FIELDGATE, inRepository, start } from "./servers.js";

const COUNTS = [500, 50_000];
const WRITERS = 32;

/** The first is the one that the Pod mounts. */
async function fill(cluster, count) {
  await cluster.must(["create", "namespace", "shop"]);
  let next = 0;
  async function write() {
    for (let at = next++; at < count; at = next++) {
      const metadata = {
        name: at === 0 ? "shop" : `config-${at}`,
        namespace: "shop",
        labels: { approved: "true", team: `team-${at % 50}` },
      };
      succeeded(
        await cluster.create({
          apiVersion: "v1",
          kind: "ConfigMap",
          metadata,
          data: { "config.yaml": "x".repeat(500) },
        }),
      );
    }
  }
  await Promise.all(Array.from({ length: WRITERS }, write));
}

async function serverOf(cluster, count, body) {
  await fill(cluster, count);
  const flags = [`--kubeconfig=${cluster.config}`, `--validators=${inRepository("bench/rules/lookup.js")}`];
  const server = await start({ ...FIELDGATE, flags }, body);
  const cached = async () => Number(/^fieldgate_cache_objects.* (\d+)$/m.exec(await server.scrape())[1]);
  await until("the cache", async () => (await cached()) >= count, 120);
  return server;
}

export async function lookups() {
  const workload = podCreation(true);
  const clusters = await Promise.all(COUNTS.map(() => startCluster()));
  try {
    const servers = [];
    for (const [at, count] of COUNTS.entries())
      servers.push(await serverOf(clusters[at], count, workload.body));
    const micros = COUNTS.map(() => []);
    // The first round warms up.
    for (let round = 0; round <= ROUNDS; round++)
      for (const [at, server] of servers.entries()) micros[at].push((await load(server, workload)).cpuMicros);
    const [few, many] = micros.map((rounds) => rounds.slice(1));
    const peaks = servers.map((server) => server.usage().peakMib);
    await Promise.all(servers.map((server) => server.stop()));
    table(
      "A rule with a lookup",
      ["Cached objects", "CPU µs a request", "Peak MiB"],
      COUNTS.map((count, at) => [count, median([few, many][at]), peaks[at]]),
    );
    return [
      atMost("CPU among 50,000 objects over 500", medianRatio(many, few), 1.2),
      atMost("More MiB among 50,000 objects", peaks[1] - peaks[0], 100),
    ];
  } finally {
    await Promise.all(clusters.map((cluster) => cluster.stop()));
  }
}
