// The commands of the guide, run as they are written.
import { dirname } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { folderWith, ROOT, readText } from "../support/files.js";
import { aNamespace } from "../support/lookup-rules.js";
import { run } from "../support/processes.js";
import { binary } from "./support/api-server.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { startKubelet } from "./support/kubelet.js";

const GUIDE = readText(ROOT, "docs/running/from-gatekeeper.md");
const STEPS = [...GUIDE.matchAll(/```sh\n(.*?)```/gs)].map(([, commands]) => commands);

let cluster;
let kubelet;
beforeAll(async () => {
  cluster = await startCluster();
  kubelet = await startKubelet(cluster);
  succeeded(await cluster.api("/api/v1/namespaces", { body: aNamespace("monitoring") }));
});
afterAll(async () => {
  await kubelet?.stop();
  await cluster?.stop();
});

async function step() {
  const env = { PATH: `${dirname(binary("kubectl"))}:/bin`, HOME: folderWith(), KUBECONFIG: cluster.config };
  const { code, stdout, stderr } = await run("bash", ["-ec", STEPS.shift()], { cwd: ROOT, env });
  expect(code, stderr).toBe(0);
  return stdout;
}

async function verdict(namespace) {
  const args = ["create", "deployment", "a", "--image=quay.io/prometheus/a:1", "--dry-run=server"];
  const { code, stderr } = await cluster.kubectl([...args, "-n", namespace]);
  const rules = new Set([...stderr.matchAll(/\[([a-z-]+)\]/g)].map(([, id]) => id));
  return [code === 0 ? "allowed" : "denied", ...[...rules].sort()].join(" ");
}
const untilVerdict = (namespace, expected) =>
  expect.poll(() => verdict(namespace), { timeout: 20_000 }).toBe(expected);

test("the guide goes from an empty cluster through audit and warn to deny", async () => {
  await step();
  expect(await step()).toMatch(/^everything +\["\*"\] +Audit +True/m);
  await untilVerdict("default", "allowed");
  await step();
  await untilVerdict("default", "allowed image-registry probes-required resources-required");
  await step();
  await expect.poll(() => verdict("default")).toMatch(/^denied image-registry/);
  await untilVerdict("monitoring", "allowed probes-required resources-required");
  await step();
  await untilVerdict("monitoring", "denied probes-required resources-required");
  expect(STEPS).toEqual([]);
});
