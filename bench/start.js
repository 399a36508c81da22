// The start of the shipped pod, with its own arguments and rights, and what a rule that is a function adds.
import { startCluster } from "../test/cluster/support/cluster.js";
import { until } from "../test/support/processes.js";
import { atMost, median, table } from "./figures.js";
import { load, ROUNDS } from "./load.js";
import { podCreation } from "./pod.js";
import { FIELDGATE, inRepository, RESTRICTED, SHIPPED_ARGS, start } from "./servers.js";

const NAMESPACE = "fieldgate-system";
const FUNCTION = `--validators=${inRepository("bench/rules/function.js")}`;

/** Up to the first time at which it is ready. */
async function costOfStart(definition) {
  const server = await start(definition);
  await until("the server to be ready", server.isReady);
  const usage = server.usage();
  await server.stop();
  return usage;
}

export async function startUp() {
  const cluster = await startCluster();
  try {
    await cluster.must(["apply", "-k", inRepository("deploy")]);
    const token = (await cluster.must(["create", "token", "fieldgate", "-n", NAMESPACE])).stdout.trim();
    const access = [`--kubeconfig=${cluster.kubeconfig(token)}`, `--namespace=${NAMESPACE}`];
    const shipped = { ...FIELDGATE, args: [...SHIPPED_ARGS, ...access] };
    const servers = {
      "A certificate from a folder": FIELDGATE,
      "As it is installed": shipped,
      "As it is installed, with a function": { ...shipped, flags: [FUNCTION] },
    };
    // The first start issues the certificate, which later pods find in the Secret.
    await costOfStart(shipped);
    const rounds = Object.values(servers).map(() => []);
    for (let round = 0; round < ROUNDS; round++)
      for (const [at, one] of Object.values(servers).entries()) rounds[at].push(await costOfStart(one));
    const rows = Object.keys(servers).map((name, at) => [
      name,
      median(rounds[at].map(({ cpuMicros }) => cpuMicros / 1000)),
      median(rounds[at].map(({ peakMib }) => peakMib)),
    ]);
    table("Until a pod is ready", ["Server", "CPU ms", "Peak MiB"], rows);
    return [atMost("CPU of the installed start over that with a folder", rows[1][1] / rows[0][1], 1.4)];
  } finally {
    await cluster.stop();
  }
}

export async function functions() {
  const workload = podCreation(true);
  const rules = { "The restricted pack": RESTRICTED, "One function": FUNCTION };
  const rows = [];
  for (const [name, flag] of Object.entries(rules)) {
    const server = await start({ ...FIELDGATE, flags: [flag] }, workload.body);
    const rounds = [];
    // The first round warms up.
    for (let round = 0; round <= ROUNDS; round++) rounds.push(await load(server, workload));
    rows.push([name, median(rounds.slice(1).map(({ cpuMicros }) => cpuMicros)), server.usage().peakMib]);
    await server.stop();
  }
  table("A rule that is a function", ["Rules", "CPU µs a review", "Peak MiB"], rows);
  return [];
}
