import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ApiClient } from "../../src/k8s/cluster/api-client.js";
import { loadKubeConfig } from "../../src/k8s/cluster/kubeconfig.js";
import { pagesOf } from "../../src/k8s/cluster/listing.js";
import { ROOT } from "../support/files.js";
import { cloudStack, named, network, record, service, tenant } from "../support/objects.js";
import { CLI, fieldgate, run } from "../support/processes.js";
import { binary } from "./support/api-server.js";
import { startCluster, succeeded } from "./support/cluster.js";

const TENANTS = 25;
/** Three made here, and the Service of the API server itself. */
const OTHERS = 4;

let cluster;

beforeAll(async () => {
  // Without the watch cache, pages come from etcd, whose history a test can cut.
  cluster = await startCluster(["--watch-cache=false"]);
  await cluster.installExampleCrds();
  await cluster.must(["delete", "crd", "cloudstackclusters.infrastructure.cluster.x-k8s.io"]);
  await cluster.must(["create", "namespace", "team"]);
  const objects = [
    ...Array.from({ length: TENANTS }, (_, at) =>
      named(tenant([at === 24 ? "x" : "10.0.0.0/8"]), `tenant-${100 + at}`),
    ),
    network({ type: "vpc" }, "Bad"),
    service(["010.0.0.0/8"]),
    named(record({ rrdatas: ["a"] }), "legacy", { namespace: "team" }),
  ];
  for (const object of objects) succeeded(await cluster.create(object));
});
afterAll(() => cluster?.stop());

async function audit(...args) {
  const { code, stdout } = await fieldgate([
    "audit",
    `--kubeconfig=${cluster.config}`,
    "-o",
    "json",
    ...args,
  ]);
  const report = JSON.parse(stdout);
  return {
    code,
    ...report,
    found: report.violations.map(({ object, rule }) => `${object.kind} ${object.name} ${rule}`),
  };
}

const EVERYTHING = [
  "NamespaceNetworkConfiguration sample adoption-name",
  "TenantControlPlane tenant-124 source-range-cidr",
  "Service sample source-range-cidr",
  "DNSRecordSet legacy record-data-legacy",
];
const NO_CRD = `${cloudStack().kind}: the cluster has no CRD that serves v1beta2 or v1beta3`;

test("every stored object is judged, across pages, and an absent CRD is skipped", async () => {
  expect(await audit("--chunk-size=10")).toMatchObject({
    code: 1,
    found: EVERYTHING,
    skipped: [NO_CRD],
    problems: [],
    summary: { checked: TENANTS + OTHERS },
  });
});

test("in SARIF, each result has a physical location and a fingerprint of its own", async () => {
  const { results } = JSON.parse(
    (await fieldgate(["audit", `--kubeconfig=${cluster.config}`, "-o", "sarif"])).stdout,
  ).runs[0];
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: expect.stringMatching(/^cluster\//) },
    region: { startLine: 1 },
  });
  expect(
    new Set(results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash)).size,
  ).toBe(results.length);
});

test("--namespace narrows it", async () => {
  expect(await audit("-n", "team")).toMatchObject({
    code: 0,
    found: EVERYTHING.slice(3),
    skipped: [expect.stringContaining("cluster-scoped"), NO_CRD],
  });
  expect((await audit("-n", "team", "--fail-on-warnings")).code).toBe(1);
});

test("a kind that it may not list is an error, and the shipped role is enough", async () => {
  const refused = await audit("--context=nobody");
  expect([refused.code, refused.skipped]).toEqual([2, [NO_CRD]]);
  expect(refused.problems.map(({ message }) => message)).toEqual(
    Array(4).fill(expect.stringContaining("is forbidden")),
  );

  await cluster.must(["apply", "-f", join(ROOT, "deploy/audit/cluster-role.yaml")]);
  await cluster.must([
    "create",
    "clusterrolebinding",
    "audit",
    "--clusterrole=fieldgate-audit",
    "--user=nobody",
  ]);
  expect(await audit("--context=nobody")).toMatchObject({ code: 1, found: EVERYTHING, problems: [] });
});

test("a list goes on after its continue token has expired", async () => {
  const api = new ApiClient(loadKubeConfig({ files: [cluster.config] }), 10_000);
  const collection = { group: "kamaji.clastix.io", version: "v1alpha1", resource: "tenantcontrolplanes" };
  const pages = [];
  for await (const page of pagesOf(api, collection, 10)) {
    if (pages.push(page.items) > 1) continue;
    const { metadata } = succeeded(
      await cluster.create({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "later" } }),
    );
    expect(
      (await run(binary("etcdctl"), [`--endpoints=${cluster.etcdUrl}`, "compact", metadata.resourceVersion]))
        .code,
    ).toBe(0);
  }
  // The empty page is the 410.
  expect(pages.map((page) => page.length)).toEqual([10, 0, 10, 5]);
  expect(new Set(pages.flat().map(({ metadata }) => metadata.name)).size).toBe(TENANTS);
});

test("a terminal sees progress, and KUBECONFIG is honoured", async () => {
  const command = `'${process.execPath}' '${CLI}' audit --chunk-size=10`;
  const { stdout } = await run("script", ["-qec", command, "/dev/null"], {
    env: { KUBECONFIG: `/nonexistent:${cluster.config}` },
  });
  expect(stdout).toContain("TenantControlPlane: 20 objects");
});

test("no kubeconfig, an unknown context and an API server that is down are never clean", async () => {
  expect(await fieldgate(["audit"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no kubeconfig"),
  });
  expect(await fieldgate(["audit", `--kubeconfig=${cluster.config}`, "--context=x"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("test, nobody"),
  });
  await cluster.pause();
  expect(await audit()).toMatchObject({
    code: 2,
    problems: [{ message: expect.stringContaining("ECONNREFUSED") }],
  });
  await cluster.resume();
});
