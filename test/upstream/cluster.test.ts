import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startCluster, succeeded } from "../cluster/support/cluster.js";
import { ROOT, readText } from "../support/files.js";
import { cloudStack, domain, named } from "../support/objects.js";
import { fieldgate } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { crdPath, parseCrd, samplesOf } from "./inputs.js";

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

const withSpec = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });
const records = samplesOf("DNSRecordSet");
const tenants = samplesOf("TenantControlPlane");

const twoSources = withSpec(
  records.find(({ spec }) => spec.rrdatas),
  { rrdatasRefs: [{ external: "192.0.2.1" }] },
);
const wrongKind = withSpec(twoSources, { rrdatas: undefined, rrdatasRefs: [{ name: "a", kind: "Other" }] });
const tenantWith = (serviceType, ranges) =>
  withSpec(
    { ...tenants[0], spec: {} },
    {
      kubernetes: { version: "v1.30.0", kubelet: {} },
      controlPlane: { service: { serviceType } },
      networkProfile: ranges && { loadBalancerSourceRanges: ranges },
    },
  );

const DNS = { samples: records, bad: twoSources, rule: "record-data-exactly-one" };
const KAMAJI = {
  samples: [...tenants, tenantWith("LoadBalancer"), tenantWith("LoadBalancer", ["10.0.0.0/8"])],
  bad: tenantWith("LoadBalancer", ["x"]),
  rule: "source-range-cidr",
};
const CRDS = {
  "dnsrecordset-2024": { ...DNS, bad: wrongKind, rule: "record-data-reference" },
  "dnsrecordset-2026": DNS,
  "tenantcontrolplane-2024": KAMAJI,
  // The CRD refuses bad ranges itself, so a warning is what shows that fieldgate is there.
  "tenantcontrolplane-2026": { ...KAMAJI, bad: undefined },
  cloudstackcluster: {
    samples: [cloudStack([domain("a")])],
    bad: cloudStack([]),
    rule: "failure-domains-required",
  },
};

const statusOf = async (object) => (await cluster.create(object, { dryRun: true })).status;

async function admitted(samples) {
  const statuses = await Promise.all(samples.map(statusOf));
  return samples.filter((_, at) => statuses[at] === 201);
}

async function output(args, input) {
  const { code, stdout, stderr } = await fieldgate(args, { input });
  expect(code, stderr).toBe(0);
  return stdout;
}

describe.each(Object.entries(CRDS))("%s", (name, { samples, bad, rule }) => {
  let byCrdAlone;
  beforeAll(async () => {
    await cluster.installCrd(parseCrd(readText(crdPath(name))));
    byCrdAlone = await admitted(samples);
    expect(byCrdAlone.length).toBeGreaterThan(0);
  });

  /** Installs manifests, checks that they are in force and admit what the CRD admits, and takes them away. */
  async function expectHarmless(manifests, untilInForce) {
    await cluster.must(["apply", "-f", "-"], manifests);
    await untilInForce();
    expect(await admitted(samples)).toEqual(byCrdAlone);
    await cluster.must(["delete", "-f", "-"], manifests);
    if (bad) await cluster.untilAnswers(bad, ({ status }) => status === 201);
  }
  const untilRefused = () => cluster.untilRefused(bad, rule);

  test("the webhook admits every sample that the CRD alone admits", async () => {
    const server = await startServer();
    const untilWarned = () =>
      cluster.untilAnswers(tenantWith("LoadBalancer", ["10.0.0.1/8"]), ({ headers }) =>
        `${headers.warning}`.includes("host bits"),
      );
    await expectHarmless(
      await output([
        "manifests",
        "webhook",
        `--url=${server.url}`,
        `--ca-file=${join(server.folder, "ca.crt")}`,
      ]),
      bad ? untilRefused : untilWarned,
    );
  });

  test("so do the policies", async () => {
    const untilServicesAreJudged = () =>
      cluster.untilRefused(
        {
          apiVersion: "v1",
          kind: "Service",
          metadata: { name: "a" },
          spec: { type: "LoadBalancer", ports: [{ port: 1 }], loadBalancerSourceRanges: ["010.0.0.0/8"] },
        },
        "source-range-cidr",
      );
    await expectHarmless(
      readText(ROOT, "deploy/policies/policies.yaml"),
      bad ? untilRefused : untilServicesAreJudged,
    );
  });

  test("so does the decorated CRD, which refuses what it should", async () => {
    const decorated = await output(["crd", "decorate", crdPath(name)]);
    expect(await output(["crd", "decorate", "-"], decorated)).toBe(decorated);
    await cluster.installCrd(parseCrd(decorated));
    expect(await admitted(samples)).toEqual(byCrdAlone);

    const messageFor = async (object) => (await cluster.create(object, { dryRun: true })).json.message;
    if (name.startsWith("dns")) {
      expect([await statusOf(twoSources), await messageFor(wrongKind)]).toEqual([
        422,
        expect.stringContaining("Unsupported value"),
      ]);
    } else if (name.startsWith("tenant")) {
      expect(await messageFor(tenantWith("NodePort", ["10.0.0.0/8"]))).toContain(
        "[source-range-service-type]",
      );
      expect(`${await messageFor(tenantWith("NodePort"))}`).not.toContain("source-range-service-type");
    } else {
      const stored = succeeded(
        await cluster.create(named(cloudStack([domain("a")], { host: "h", port: 1 }), "fixed")),
      );
      expect(
        (await cluster.patch(stored, { spec: { controlPlaneEndpoint: { host: "other" } } })).json.message,
      ).toContain("[endpoint-immutable]");
    }
  });
});

test.each([
  ["dnsrecordset", records, twoSources],
  ["tenantcontrolplane", KAMAJI.samples, KAMAJI.bad],
])("the merged %s CRD installs and refuses what it should, decorated or not", async (name, samples, bad) => {
  await cluster.installCrd(parseCrd(readText(crdPath(`${name}-2026`))));
  const byCrdAlone = await admitted(samples);
  const merged = await output(["crd", "merge", crdPath(`${name}-2024`), crdPath(`${name}-2026`)]);
  for (const crd of [merged, await output(["crd", "decorate", "-"], merged)]) {
    await cluster.installCrd(parseCrd(crd));
    expect([await admitted(samples), await statusOf(bad)]).toEqual([byCrdAlone, 422]);
  }
});
