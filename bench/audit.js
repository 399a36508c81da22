import { spawn } from "node:child_process";
import { once } from "node:events";
import { freePorts } from "../test/cluster/support/api-server.js";
import { startCluster, succeeded } from "../test/cluster/support/cluster.js";
import { installReportCrds, reportWrites } from "../test/cluster/support/reports.js";
import { CLEAN_ENV, CLI, fieldgate, until } from "../test/support/processes.js";
import { usageOf } from "../test/support/usage.js";
import { atMost, table } from "./figures.js";
import { podCreation } from "./pod.js";

const COUNTS = (process.env.OBJECTS ?? "10000,100000").split(",").map(Number);
const [NAMESPACES, WRITERS, ONE_BAD_IN] = [100, 32, 10];
const RULES = ["--no-built-in", "--validators=fieldgate/pod-security/restricted"];
const POD = JSON.parse(podCreation(true).body).request.object;

function podAt(at, isBad) {
  const { metadata } = POD;
  const spec = isBad ? { ...POD.spec, hostPID: true, securityContext: {} } : POD.spec;
  const own = { name: `pod-${at}`, namespace: `team-${Math.floor(at / ONE_BAD_IN) % NAMESPACES}` };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { ...own, labels: metadata.labels, annotations: metadata.annotations },
    spec,
  };
}

async function fill(cluster, from, to) {
  let next = from;
  async function write() {
    for (let at = next++; at < to; at = next++)
      succeeded(await cluster.create(podAt(at, at % ONE_BAD_IN === 0)));
  }
  await Promise.all(Array.from({ length: WRITERS }, write));
}

async function secondsUntil(what, probe) {
  const since = performance.now();
  await until(what, probe, 1800);
  return (performance.now() - since) / 1000;
}

/** Starts an audit, and waits for its first pass. */
async function firstPass(cluster) {
  const [[port], before] = [await freePorts(1), await reportWrites(cluster)];
  const flags = [
    `--kubeconfig=${cluster.config}`,
    "--host=127.0.0.1",
    `--probe-port=${port}`,
    "--write-rate=10000",
  ];
  const child = spawn(process.execPath, [CLI, "audit", "--watch", "--reports", ...flags, ...RULES], {
    env: CLEAN_ENV,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const get = (path) => fetch(`http://127.0.0.1:${port}${path}`);
  const seconds = await secondsUntil("the first pass", async () => (await get("/readyz")).ok);
  return {
    seconds,
    cpuSeconds: usageOf(child.pid).cpuMicros / 1e6,
    writes: (await reportWrites(cluster)) - before,
    metrics: async () => (await get("/metrics")).text(),
    async stop() {
      const { peakMib } = usageOf(child.pid);
      await once(child.kill() && child, "exit");
      return peakMib;
    },
  };
}

async function measure(cluster, count) {
  await installReportCrds(cluster);
  const first = await firstPass(cluster);
  const firstPeak = await first.stop();
  const again = await firstPass(cluster);
  const spec = { rules: ["*"], match: { namespaces: ["*"], names: ["pod-0"] }, action: "Warn" };
  const override = {
    apiVersion: "config.fieldgate/v1alpha1",
    kind: "RuleOverride",
    metadata: { name: "all" },
    spec,
  };
  succeeded(await cluster.api("/apis/config.fieldgate/v1alpha1/ruleoverrides", { body: override }));
  const judgingAll = await secondsUntil("the override", async () =>
    (await again.metrics()).includes('outcome="warned"'),
  );
  const peak = Math.max(firstPeak, await again.stop());
  await cluster.must(["delete", "ruleoverride", "all"]);
  return [
    count,
    first.seconds,
    first.cpuSeconds,
    first.writes,
    again.seconds,
    again.writes,
    judgingAll,
    peak,
  ];
}

export async function audit() {
  // Without its watch cache, the API server needs little memory for so many Pods.
  const cluster = await startCluster([
    "--disable-admission-plugins=ServiceAccount",
    "--watch-cache-sizes=pods#0",
  ]);
  try {
    await cluster.must(["apply", "-f", "-"], (await fieldgate(["manifests", "crd"])).stdout);
    for (let at = 0; at < NAMESPACES; at++)
      succeeded(await cluster.api("/api/v1/namespaces", { body: { metadata: { name: `team-${at}` } } }));
    const rows = [];
    for (const [at, count] of COUNTS.entries()) {
      await fill(cluster, COUNTS[at - 1] ?? 0, count);
      rows.push(await measure(cluster, count));
    }
    const header = [
      "Pods",
      "First pass, s",
      "Its CPU, s",
      "Writes",
      "Restart, s",
      "Its writes",
      "An override for all, s",
      "Peak MiB",
    ];
    table("A continuous audit", header, rows);
    const [few, many] = [rows[0], rows.at(-1)];
    return [
      atMost(
        "The audit's growth in time, over that of the objects",
        many[1] / few[1] / (many[0] / few[0]),
        1,
      ),
      atMost(`The audit's peak MiB with ${many[0]} objects`, many.at(-1), 512),
    ];
  } finally {
    await cluster.stop();
  }
}
