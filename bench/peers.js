import { startCluster } from "../test/cluster/support/cluster.js";
import { atLeast, atMost, median, medianRatio, table } from "./figures.js";
import { load, ROUNDS, SECONDS } from "./load.js";
import { FIELDGATE, FLOOR, onLoadCore, opa, pepr, start } from "./servers.js";
import { clusterUpdate } from "./workloads.js";

const SIZES = [
  { size: "5 KB", domains: 3, seconds: SECONDS, targets: { floor: 0.65, OPA: 2.5, Pepr: 3.5 } },
  // Longer, because the slowest server answers only a few of these in a second.
  { size: "1 MB", domains: 4000, seconds: 2 * SECONDS, targets: { floor: 0.55, OPA: 4 } },
];
const STARTS = 9;
const WARM_UP_SECONDS = 4;

async function startTimes(definitions, body) {
  const times = definitions.map(() => []);
  for (let round = 0; round < STARTS; round++) {
    for (const [at, definition] of definitions.entries()) {
      const server = await start(definition, body);
      times[at].push(server.startMs);
      await server.stop();
    }
  }
  return times;
}

async function compare(servers, workload, seconds) {
  const rounds = servers.map(() => []);
  for (const server of servers) await load(server, workload, WARM_UP_SECONDS);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, server] of servers.entries()) rounds[at].push(await load(server, workload, seconds));
  }
  return rounds.map((results, at) => {
    const of = (name) => results.map((result) => result[name]);
    const perSecond = median(of("perSecond"));
    const spread = `${Math.round((100 * (Math.max(...of("perSecond")) - Math.min(...of("perSecond")))) / perSecond)}%`;
    return {
      name: servers[at].name,
      rates: of("perSecond"),
      row: [perSecond, spread, ...["p50", "p99", "cpuMicros"].map((name) => median(of(name)))],
    };
  });
}

async function measure(definitions) {
  const { body } = clusterUpdate(3, true);
  onLoadCore(true);
  const startMs = await startTimes(definitions, body);
  onLoadCore(false);
  const servers = [];
  for (const definition of definitions) servers.push(await start(definition, body));

  const [rows, targets, peaks] = [[], [], []];
  for (const { size, domains, seconds, targets: wanted } of SIZES) {
    for (const verdict of ["allowed", "denied"]) {
      const results = await compare(servers, clusterUpdate(domains, verdict === "allowed"), seconds);
      rows.push(...results.map(({ name, row }) => [`${size}, ${verdict}`, name, ...row]));
      for (const { name, rates } of results.filter((result) => result.name in wanted)) {
        targets.push(
          atLeast(
            `${size}, ${verdict}: requests a second over ${name}`,
            medianRatio(results[1].rates, rates),
            wanted[name],
          ),
        );
      }
    }
    peaks.push(servers.map((server) => server.usage().peakMib));
  }
  await Promise.all(servers.map((server) => server.stop()));

  table(
    "Throughput",
    ["Work", "Server", "Requests/s", "Spread", "p50 ms", "p99 ms", "CPU µs a request"],
    rows,
  );
  table(
    "Memory and start-up",
    ["Server", "Peak MiB at 5 KB", "Peak MiB at 1 MB", "First answer, ms"],
    definitions.map(({ name }, at) => [name, peaks[0][at], peaks[1][at], median(startMs[at])]),
  );
  return [
    ...targets,
    atMost("Memory at 5 KB over floor", peaks[0][1] / peaks[0][0], 1.4),
    atMost("Start to first answer over floor", medianRatio(startMs[1], startMs[0]), 5),
  ];
}

/** The quick comparison, for tuning. */
export const floor = () => measure([FLOOR, FIELDGATE]);

export async function peers() {
  const cluster = await startCluster();
  try {
    return await measure([FLOOR, FIELDGATE, opa(), await pepr(cluster)]);
  } finally {
    await cluster.stop();
  }
}
