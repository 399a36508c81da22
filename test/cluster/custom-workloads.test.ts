// Kinds of other projects that hold a Pod, on every surface.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { crdOf } from "../support/crds.js";
import { folderWith } from "../support/files.js";
import { fieldgate } from "../support/processes.js";
import { podSpec } from "../support/workloads.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { ENFORCERS, POD_FLAGS, refusedBy } from "./support/enforcers.js";

const MODULE = `import { defineWorkloadValidator, entry, required } from "fieldgate";
  import { podSecurity } from "fieldgate/pod-security";
  export * from "fieldgate/workloads";
  export const security = podSecurity({ level: "baseline", version: "v1.35" });
  export const own = defineWorkloadValidator({ name: "own", namespaces: ["default"],
    rules: ({ metadata }) => ({ app: required(entry(metadata.labels, "app")) }) });`;
const FLAGS = ["--no-built-in", `--validators=${folderWith({ "rules.ts": MODULE })}/rules.ts`];

const KINDS = [
  ["argoproj.io/v1alpha1", "Rollout", "spec.template."],
  ["serving.knative.dev/v1", "Service", "spec.template."],
  ["serving.knative.dev/v1", "Revision", ""],
  ["keda.sh/v1alpha1", "ScaledJob", "spec.jobTargetRef.template."],
  ["apps.kruise.io/v1beta1", "StatefulSet", "spec.template."],
];
const PRIVILEGED = podSpec({ securityContext: { privileged: true } });

function holding([apiVersion, kind, way], spec, metadata = {}) {
  const pod = { metadata: { labels: { app: "web" } }, spec };
  const body = way.split(".").reduceRight((inner, name) => (name ? { [name]: inner } : inner), pod);
  return { apiVersion, kind, ...body, metadata: { name: "web", ...body.metadata, ...metadata } };
}
const byReference = (name) => ({
  ...holding(KINDS[0], {}, { name }),
  spec: { workloadRef: { name: "web" } },
});

async function startWithKinds() {
  const cluster = await startCluster(POD_FLAGS);
  for (const [apiVersion, kind] of KINDS) {
    const [group, version] = apiVersion.split("/");
    await cluster.installCrd(crdOf(kind, undefined, { group, version }));
  }
  return cluster;
}

describe.each(Object.keys(ENFORCERS))("under the %s", (enforcer) => {
  let cluster;
  beforeAll(async () => {
    cluster = await startWithKinds();
    await ENFORCERS[enforcer](cluster, FLAGS);
    for (const kind of KINDS) await cluster.untilRefused(holding(kind, PRIVILEGED), "privileged");
  });
  afterAll(() => cluster?.stop());

  test.each(KINDS)("%s %s is refused at its own path", async (...kind) => {
    const spec = { ...podSpec(), initContainers: PRIVILEGED.containers };
    const { json } = await cluster.create(holding(kind, spec), { dryRun: true });
    expect(json.message).toContain(` ${kind[2]}spec.initContainers[0].securityContext.privileged: Forbidden`);
    succeeded(await cluster.create(holding(kind, podSpec()), { dryRun: true }));
  });

  test("a null, which no Go type has dropped, counts as absent", async () => {
    const spec = {
      ...podSpec({ securityContext: null, ports: [null] }),
      initContainers: null,
      volumes: null,
    };
    succeeded(await cluster.create(holding(KINDS[0], spec), { dryRun: true }));
  });

  test("an object with no Pod of its own is not judged, and is forgiven nothing when it gets one", async () => {
    const stored = succeeded(await cluster.create(byReference("borrowing")));
    expect(refusedBy(await cluster.patch(stored, { spec: { template: { spec: podSpec() } } }))).toEqual([
      "app",
    ]);
  });

  test("a stored violation is forgiven", async () => {
    const stored = succeeded(await cluster.create(holding(KINDS[3], PRIVILEGED), { as: "seeder" }));
    succeeded(await cluster.patch(stored, { spec: { maxReplicaCount: 3 } }));
  });
});

test("check and audit agree, and audit reports an owner's finding once", async ({ onTestFinished }) => {
  const cluster = await startWithKinds();
  onTestFinished(() => cluster.stop());
  const objects = [...KINDS.map((kind) => holding(kind, PRIVILEGED)), byReference("borrowing")];
  const [, service] = await Promise.all(objects.map(async (one) => succeeded(await cluster.create(one))));
  const { apiVersion, kind, metadata } = service;
  const ownerReferences = [{ apiVersion, kind, name: "web", uid: metadata.uid, controller: true }];
  succeeded(await cluster.create(holding(KINDS[2], PRIVILEGED, { name: "owned", ownerReferences })));

  const files = folderWith(Object.fromEntries(objects.map((one, at) => [`${at}.yaml`, one])));
  const expected = KINDS.map(
    ([, one, way]) => `${one} ${way}spec.containers[0].securityContext.privileged`,
  ).sort();
  for (const args of [
    ["check", files],
    ["audit", `--kubeconfig=${cluster.config}`],
  ]) {
    const { violations, problems } = JSON.parse((await fieldgate([...args, "-o", "json", ...FLAGS])).stdout);
    expect([violations.map(({ object, field }) => `${object.kind} ${field}`).sort(), problems]).toEqual([
      expected,
      [],
    ]);
  }
});
