import { atMost, median, medianRatio, table } from "./figures.js";
import { load, ROUNDS } from "./load.js";
import { FIELDGATE, FLOOR, start } from "./servers.js";
import { clusterUpdate, rangesUpdate } from "./workloads.js";

const LISTS = [
  ["failure domains", 400, (count) => clusterUpdate(count, true)],
  ["source ranges", 1000, rangesUpdate],
];
const SOAK_REQUESTS = 1_000_000;

export async function growth() {
  const server = await start(FIELDGATE, clusterUpdate(3, true).body);
  const [rows, targets] = [[], []];
  for (const [name, count, workloadOf] of LISTS) {
    const [short, long] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      short.push((await load(server, workloadOf(count))).cpuMicros);
      long.push((await load(server, workloadOf(10 * count))).cpuMicros);
    }
    rows.push([`${count} ${name}`, median(short), median(long)]);
    targets.push(atMost(`CPU time for ten times the ${name}`, medianRatio(long, short), 12));
  }
  await server.stop();
  table("Growth", ["List", "CPU µs a request", "With ten times as many"], rows);
  return targets;
}

/** Resident MiB after each quarter of the soak. */
async function quartersOf(definition) {
  const server = await start(definition, clusterUpdate(3, true).body);
  const samples = [];
  for (let requests = 0; requests < SOAK_REQUESTS; ) {
    requests += (await load(server, clusterUpdate(3, samples.length % 2 === 0))).requests;
    samples.push([requests, server.usage().mib]);
  }
  await server.stop();
  return [1, 2, 3, 4].map(
    (quarter) => samples.find(([requests]) => requests >= (quarter * SOAK_REQUESTS) / 4)[1],
  );
}

export async function soak() {
  const [floor, ours] = [await quartersOf(FLOOR), await quartersOf(FIELDGATE)];
  table(
    "Resident MiB over a million requests",
    ["Server", "250,000", "500,000", "750,000", "1,000,000"],
    [
      [FLOOR.name, ...floor],
      [FIELDGATE.name, ...ours],
    ],
  );
  return [
    atMost("Memory after a million requests over floor", ours[3] / floor[3], 1.4),
    atMost("Memory after a million requests over that after a quarter", ours[3] / ours[0], 1.05),
  ];
}
