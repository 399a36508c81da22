// One cluster lives through these in order. The node may be very slow, so nothing here asserts a speed.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { succeeded } from "../cluster/support/cluster.js";
import { whileWriting } from "../cluster/support/kubelet.js";
import { crdOf } from "../support/crds.js";
import { startNodeCluster } from "./support/node-cluster.js";
import { patiently } from "./support/patiently.js";
import { containerOf, podsIn } from "./support/pods.js";
import { openProject } from "./support/project.js";

const [EXIT_OF_SIGTERM, NAMESPACE] = [143, "fieldgate-system"];

let cluster;
let project;
let pods;

beforeAll(async () => {
  cluster = await startNodeCluster();
  project = openProject(cluster);
  for (const kind of ["Thing", "Door", "Gadget"]) await cluster.installCrd(crdOf(kind));
});
afterAll(() => cluster?.stop());

beforeEach(({ onTestFailed }) =>
  onTestFailed(async () => console.log((await cluster.kubectl(["events", "-A", "--types=Warning"])).stdout)),
);

const custom = (kind, spec) => ({ apiVersion: "test.example/v1", kind, metadata: { name: "a" }, spec });

/** `allowed`, or the message of the refusal. */
async function verdictOn(object) {
  const { status, json } = await cluster.create(object, { dryRun: true });
  return status === 201 ? "allowed" : json.message;
}

async function expectFirstInstall(install, replicas) {
  project.useRules("functions", "lookup");
  await install();
  await pods.untilRolledOut();
  expect(await pods.restarts()).toEqual(Array(replicas).fill(null));
}

/** The upgrade adds the kind Gadget, and takes away the only rule that needs a role. */
async function expectSafeUpgrade(upgrade) {
  async function ofTheRules() {
    const kinds = "configmaps,roles,rolebindings,clusterroles,clusterrolebindings";
    return (await pods.kubectl("get", kinds, "--output=name")).stdout.match(/^.*-rules.*$/gm);
  }
  const before = await ofTheRules();
  expect(before).toContainEqual(expect.stringMatching(/^clusterrole\./));

  project.useRules("functions", "new-kind");
  await whileWriting(cluster, [custom("Door"), custom("Gadget", { size: 1 })], async () => {
    await upgrade();
    // At once, and on many connections, since any old pod that still answers would allow it.
    const verdicts = await Promise.all(
      Array.from({ length: 20 }, () => verdictOn(custom("Gadget", { size: 4 }))),
    );
    expect.soft([...new Set(verdicts)]).toEqual([expect.stringContaining("[small]")]);
    await pods.untilRolledOut();
  });

  const after = await ofTheRules();
  expect(after).toEqual([expect.stringMatching(/^configmap\//)]);
  expect(before).not.toContain(after[0]);
}

describe("a project that is deployed with npm", () => {
  const deploy = () => project.npm("run", "deploy");
  beforeAll(() => {
    pods = podsIn(cluster, NAMESPACE);
  });

  test("becomes ready with no restart", () => expectFirstInstall(deploy, 2));

  test("logs the steps of its start", async () => {
    const steps = ["starting", "loading the rules", "listening", "ready"];
    const [{ metadata }] = await pods.list();
    const messages = (await pods.log(metadata.name)).map(({ msg }) => msg);
    expect(messages.filter((one) => steps.includes(one))).toEqual(steps);
  });

  test("denies through kube-proxy", async () => {
    await cluster.untilRefused(project.sample("test/denied.yaml"), "image-not-latest");
    expect(await verdictOn(project.sample("manifests/web.yaml"))).toBe("allowed");
  });

  test("runs a function under the pod's security settings", async () => {
    expect(await verdictOn(custom("Thing", { size: 1 }))).toContain("must be even [size-even]");
    expect(await verdictOn(custom("Thing", { size: 2 }))).toBe("allowed");
  });

  test("ends without being killed when a pod is deleted during its start", async () => {
    const { stdout } = await pods.kubectl("get", "deployment/fieldgate", "--output=json");
    const { spec } = JSON.parse(stdout).spec.template;
    // With no labels, it is no part of the Deployment or the Service.
    const metadata = { name: "starting", namespace: NAMESPACE };
    succeeded(await cluster.create({ apiVersion: "v1", kind: "Pod", metadata, spec }));
    await patiently("its container", async () => containerOf(await pods.get("starting"))?.state.running);
    // A pod on a fast node may be listening by now, and then stops in the usual way.
    expect(await pods.stop("starting")).toBeOneOf([EXIT_OF_SIGTERM, 0]);
  });

  test("fails no write while each pod stops", async () => {
    // Each in turn, since the API server keeps calling the pod to which it has a connection.
    await whileWriting(cluster, project.sample("manifests/web.yaml"), async () => {
      for (const { metadata } of await pods.list()) {
        expect(await pods.stop(metadata.name)).toBe(0);
        await pods.untilRolledOut();
      }
    });
  });

  test.each(["arrays", "buffers"])("fails only the write whose function hoards %s", async (hoard) => {
    await pods.untilRolledOut();
    const before = await pods.restarts();
    await whileWriting(
      cluster,
      [project.sample("manifests/web.yaml"), custom("Thing", { size: 2 })],
      async () => {
        const verdict = await verdictOn(custom("Thing", { hoard }));
        console.log(verdict);
        // A slow node runs out of time first, or takes too long to start the process that would answer.
        expect.soft(verdict).toMatch(/\[hoarder\]|Timeout exceeded/);
      },
    );
    await patiently("the function's next verdict", async () =>
      (await verdictOn(custom("Thing", { size: 1 }))).includes("[size-even]"),
    );
    expect(await pods.restarts()).toEqual(before);
  });

  test("is upgraded to a new kind with no failed write, and leaves nothing old", () =>
    expectSafeUpgrade(deploy));
});

describe("the same project as a Helm release", () => {
  async function release() {
    await project.npm("run", "manifests", "--", "--chart=chart", "--replicas=1");
    const flags = ["--namespace=policy", "--create-namespace", "--wait", "--timeout=15m"];
    await project.helm("upgrade", "--install", "gate", "./chart", ...flags);
  }
  beforeAll(async () => {
    const label = "--selector=app.kubernetes.io/name=fieldgate";
    await cluster.must(["delete", "validatingwebhookconfigurations", label]);
    await cluster.must(["delete", "namespaces,clusterroles,clusterrolebindings", label]);
    pods = podsIn(cluster, "policy");
  });

  test("becomes ready with no restart", () => expectFirstInstall(release, 1));

  test("is upgraded to a new kind with no failed write, and leaves nothing old", () =>
    expectSafeUpgrade(release));
});
