import { startCluster } from "../test/cluster/support/cluster.js";
import { atLeast, atMost, median, medianRatio, table } from "./figures.js";
import { load, ROUNDS, SECONDS } from "./load.js";
import { podCreation } from "./pod.js";
import { FIELDGATE, FLOOR, inRepository, onLoadCore, opa, pepr, RESTRICTED, start } from "./servers.js";
import { clusterUpdate } from "./workloads.js";

/** Each target is the least that fieldgate's rate may be over that server's. */
const WORK = [
  { title: "5 KB, allowed", workload: clusterUpdate(3, true), targets: { floor: 0.85 } },
  { title: "5 KB, denied", workload: clusterUpdate(3, false), targets: {} },
  // Longer, because the slowest server answers only a few of these in a second.
  {
    title: "1 MB, allowed",
    workload: clusterUpdate(4000, true),
    seconds: 2 * SECONDS,
    targets: { floor: 0.75 },
  },
];
const COLUMNS = ["Requests/s", "Spread", "p50 ms", "p99 ms", "CPU µs a request"];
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
  for (const { title, workload, seconds, targets: wanted } of WORK) {
    const results = await compare(servers, workload, seconds);
    rows.push(...results.map(({ name, row }) => [title, name, ...row]));
    for (const { name, rates } of results.filter((result) => result.name in wanted))
      targets.push(
        atLeast(
          `${title}: requests a second over ${name}`,
          medianRatio(results[1].rates, rates),
          wanted[name],
        ),
      );
    peaks.push(servers.map((server) => server.usage().peakMib));
  }
  await Promise.all(servers.map((server) => server.stop()));

  table("CloudStackCluster", ["Work", "Server", ...COLUMNS], rows);
  table(
    "Memory and start-up",
    ["Server", "Peak MiB at 5 KB", "Peak MiB at 1 MB", "First answer, ms"],
    definitions.map(({ name }, at) => [name, peaks[1][at], peaks[2][at], median(startMs[at])]),
  );
  return [
    ...targets,
    atMost("Memory at 5 KB over floor", peaks[1][1] / peaks[1][0], 1.4),
    atMost("Start to first answer over floor", medianRatio(startMs[1], startMs[0]), 4),
  ];
}

export async function pods() {
  const definitions = [
    FLOOR,
    { ...FIELDGATE, name: "fieldgate, 18 rules", flags: [RESTRICTED] },
    {
      ...FIELDGATE,
      name: "fieldgate, 100 rules",
      flags: [RESTRICTED, `--validators=${inRepository("bench/rules/house-rules.js")}`],
    },
    opa("restricted.rego"),
  ];
  const workload = podCreation(true);
  const servers = [];
  for (const definition of definitions) servers.push(await start(definition, workload.body));
  // Each must refuse a bad Pod too.
  for (const server of servers) await load(server, podCreation(false), 1);
  const results = await compare(servers, workload);
  const rows = results.map(({ name, row }, at) => [name, ...row, servers[at].usage().peakMib]);
  await Promise.all(servers.map((server) => server.stop()));
  table(`A Pod of ${(workload.body.length / 1000).toFixed(1)} KB`, ["Server", ...COLUMNS, "Peak MiB"], rows);
  const [floorRates, restricted, hundred, opaRates] = results.map(({ rates }) => rates);
  return [
    atLeast("The restricted pack over floor", medianRatio(restricted, floorRates), 0.8),
    atLeast("The restricted pack over OPA", medianRatio(restricted, opaRates), 8),
    atLeast("A hundred rules over floor", medianRatio(hundred, floorRates), 0.7),
  ];
}

/** The quick comparison, for tuning. */
export const floor = () => measure([FLOOR, FIELDGATE]);

export async function peers() {
  const cluster = await startCluster();
  try {
    return await measure([FLOOR, FIELDGATE, opa("cloudstack.rego"), await pepr(cluster)]);
  } finally {
    await cluster.stop();
  }
}
