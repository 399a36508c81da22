import { afterAll, beforeAll, expect, test } from "vitest";
import { folderWith } from "../support/files.js";
import { aStore } from "../support/lookup-rules.js";
import { override } from "../support/overrides.js";
import { fieldgate } from "../support/processes.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { MISSING_IMAGE, startKubelet, whileWriting } from "./support/kubelet.js";
import { installReportCrds, storedReports } from "./support/reports.js";
import {
  objectsOf,
  plainObjects,
  prepareCluster,
  sized,
  twoRuleSets,
  VALID,
  verdictOn,
  webhooksOf,
} from "./support/upgrades.js";

const cwd = twoRuleSets();
const COMMON = ["--image=example.com/fieldgate:1", "--no-built-in", "--replicas=1", "--wait=90s"];
const [READING, PLAIN] = ["--validators=reading.ts", "--validators=plain.ts"];
const HOLDS = { code: 0, stderr: expect.stringMatching(/The new rules hold[^\n]*\n$/) };
const NAMESPACE = "fieldgate-system";

let cluster;
let kubelet;
beforeAll(async () => {
  cluster = await startCluster();
  await prepareCluster(cluster);
  kubelet = await startKubelet(cluster);
});
afterAll(async () => {
  await kubelet?.stop();
  await cluster?.stop();
});

const deploy = (...flags) =>
  fieldgate(["deploy", `--kubeconfig=${cluster.config}`, ...COMMON, ...flags], { cwd });
const printed = async (...flags) =>
  (await fieldgate(["manifests", "install", ...COMMON.slice(0, -1), ...flags], { cwd })).stdout;
const webhooks = () => webhooksOf(cluster, "fieldgate");
const verdicts = () =>
  Promise.all([sized(3), sized(4), aStore("a", "sql")].map((one) => verdictOn(cluster, one)));
const failed = (pattern) => ({ code: 2, stderr: expect.stringMatching(pattern) });

// One cluster lives through these in order.
test("a first install whose pods the API server cannot reach registers nothing", async () => {
  kubelet.isFirewalled = true;
  await whileWriting(cluster, VALID, async () => {
    expect(await deploy(PLAIN, "--wait=15s")).toMatchObject(
      failed(/cannot call the pods.*No rule is enforced/),
    );
  });
  kubelet.isFirewalled = false;
  expect(await webhooks()).toEqual([]);
});

test("a first install fails no write, and its rules hold when it says so", async () => {
  await whileWriting(cluster, VALID, async () => {
    expect(await deploy(READING, "--replicas=2")).toMatchObject(HOLDS);
    expect(await verdicts()).toEqual([201, "small", 201]);
  });
});

test.each([
  [
    [`--image=${MISSING_IMAGE}`, "--wait=3s"],
    /did not end in 3 s: the pod \S+ is not ready: ImagePullBackOff/,
  ],
  [["--server-arg=--client-ca=/none"], /the pod \S+ is not ready: CrashLoopBackOff.*--client-ca/],
  [
    ["--server-arg=--cert-secret=other", "--wait=6s"],
    /is not ready; it logged .*secrets .*other.* is forbidden/,
  ],
])("a rollout with %j says why it fails, and leaves the old rules", async (flags, reason) => {
  const [before, pods] = [await webhooks(), kubelet.pods];
  await whileWriting(cluster, VALID, async () => {
    const result = await deploy(PLAIN, "--replicas=2", "--exempt-namespace=default", ...flags);
    expect(result).toMatchObject(failed(reason));
    expect(result.stderr).toContain("The old rules stay");
    await kubelet.untilRolledOut("fieldgate", NAMESPACE);
  });
  expect([await webhooks(), kubelet.pods, await verdicts()]).toEqual([before, pods, [201, "small", 201]]);
});

test("an upgrade to a new kind, no lookup and an exemption fails no write, and leaves only what is not ours", async () => {
  const labels = { "app.kubernetes.io/name": "fieldgate" };
  const inDefault = ["-n", "default"];
  await cluster.create({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "fieldgate-rules-mine", namespace: NAMESPACE, labels },
  });
  await cluster.must([
    "create",
    "rolebinding",
    "fieldgate-rules",
    "--role=fieldgate-rules",
    "--serviceaccount=other:fieldgate",
    ...inDefault,
  ]);
  await cluster.must([
    "label",
    "rolebinding",
    "fieldgate-rules",
    "app.kubernetes.io/name=fieldgate",
    ...inDefault,
  ]);

  await whileWriting(cluster, [...VALID, sized(3, "team")], async () => {
    expect(await deploy(PLAIN, "--exempt-namespace=team")).toMatchObject(HOLDS);
    expect([kubelet.pods.length, ...(await verdicts())]).toEqual([1, "tiny", "tiny", "etcd"]);
  });
  expect(await objectsOf(cluster, "fieldgate")).toEqual(
    [...plainObjects("fieldgate"), "ConfigMap/fieldgate-rules-mine", "RoleBinding/fieldgate-rules"].sort(),
  );
  expect((await webhooks()).map(({ matchConditions }) => matchConditions)).toEqual([undefined, undefined]);
});

test("kubectl can take over, keeps the CA, and removes what has left the output", async () => {
  const things = (await webhooks()).find(({ name }) => name.startsWith("things"));
  const registration = (await printed(PLAIN, "--mode=Store=off", "--exempt-namespace=team"))
    .split(/^---\n/m)
    .at(-1);
  const { stdout } = await cluster.must(["apply", "--server-side", "-o", "json", "-f", "-"], registration);
  expect(JSON.parse(stdout).webhooks).toEqual([things]);
});

test.each([[[]], [["--server-side", "--force-conflicts"]]])(
  "what `kubectl apply` %j wrote can be removed",
  async (how) => {
    const more = ["--exempt-user=ci", "--validators=fieldgate/net-operator"];
    const documents = (await printed(PLAIN, ...more)).split(/^---\n/m);
    await cluster.must(["apply", ...how, "-f", "-"], documents.at(-1));
    expect((await webhooks()).length).toBeGreaterThan(2);
    expect(await deploy(PLAIN)).toMatchObject(HOLDS);
    expect((await webhooks()).map(({ matchConditions }) => matchConditions)).toEqual([undefined, undefined]);
  },
);

test.each([
  [["--namespace=team"], /calls another server than team\/fieldgate/],
  [["--cert-manager"], /was made without --cert-manager/],
  [["--service-monitor"], /cannot apply ServiceMonitor.*is its CRD installed/],
  [["--context=nobody"], /is forbidden/],
  [["--name=other", "--namespace=none"], /cannot apply ConfigMap.*"none" not found/],
])("%j is refused before the pods or the registration change", async (flags, reason) => {
  const state = async () => [
    await webhooks(),
    succeeded(await cluster.api("/apis/apps/v1/deployments")).items.map(({ spec }) => spec),
  ];
  const before = await state();
  expect(await deploy(PLAIN, "--port=10250", ...flags)).toMatchObject(failed(reason));
  expect(await state()).toEqual(before);
});

test("overrides from a file and from the cluster both hold", async () => {
  const skipping = (id) => override(id, { rules: [id], action: "Skip" });
  const flags = ["--watch-overrides", `--overrides=${folderWith({ "a.yaml": skipping("tiny") })}`];
  await whileWriting(cluster, VALID, async () => expect(await deploy(PLAIN, ...flags)).toMatchObject(HOLDS));
  expect(await verdicts()).toEqual([201, 201, "etcd"]);
  await cluster.must(["apply", "-f", "-"], JSON.stringify(skipping("etcd")));
  await expect.poll(verdicts).toEqual([201, 201, 201]);
});

test("the audit's pod writes reports with its own rights, and leaves with its flag", async () => {
  await installReportCrds(cluster);
  // The overrides of the last test still let this in.
  succeeded(await cluster.create({ ...sized(3), metadata: { name: "large" } }));
  expect(await deploy(PLAIN, "--reports")).toMatchObject(HOLDS);
  const rules = async () =>
    (await storedReports(cluster)).flatMap(({ results }) => results.map(({ rule }) => rule));
  await expect.poll(rules, { timeout: 20_000 }).toEqual(["tiny"]);
  expect(await objectsOf(cluster, "fieldgate-auditor")).toHaveLength(5);
  expect(await deploy(PLAIN)).toMatchObject(HOLDS);
  expect(await objectsOf(cluster, "fieldgate-auditor")).toEqual([]);
});

test("a role for a namespace that is gone is left out, with a warning", async () => {
  const { stderr } = await deploy("--validators=gone.ts", `--image=${MISSING_IMAGE}`, "--wait=1s");
  expect(stderr).toMatch(/warning: the rules read the namespace gone.*applied Deployment/s);
});
