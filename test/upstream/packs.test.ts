// The packs that read other objects, with Kamaji's own CRD and no right beyond what `manifests rbac` prints.
import { afterAll, beforeAll, expect, test } from "vitest";
import { startCluster, succeeded } from "../cluster/support/cluster.js";
import { refusedBy } from "../cluster/support/enforcers.js";
import { accountToken, grantRights, register, untilReady } from "../cluster/support/reading-server.js";
import { crdOf } from "../support/crds.js";
import { readText, validatorsModule } from "../support/files.js";
import { dataStore, KAMAJI_CASES, tenantWith, tlsRouteCrd } from "../support/kamaji.js";
import { named, network } from "../support/objects.js";
import { startServer } from "../support/server.js";
import { crdPath, parseCrd, samplesOf } from "./inputs.js";

const KAMAJI = new URL("../../dist/packs/kamaji.js", import.meta.url);
const FLAGS = [
  "--no-built-in",
  `--validators=${validatorsModule(`import { kamaji } from "${KAMAJI}"; export default kamaji({ maxMinorVersion: 35 });`)}`,
  "--validators=fieldgate/kamaji",
  "--validators=fieldgate/net-operator",
];

/** Rules read only the names of these two kinds, so their CRDs need no schema. */
function clusterScopedCrd(kind, group) {
  const crd = crdOf(kind, undefined, { group, version: "v1alpha1" });
  return { ...crd, spec: { ...crd.spec, scope: "Cluster" } };
}

let cluster;
let server;
const createInCluster = async (object) =>
  succeeded(await cluster.api(`/apis/${object.apiVersion}/${object.kind.toLowerCase()}s`, { body: object }));
const attempt = (object, as) => cluster.create(object, { dryRun: true, as });

beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installExampleCrds();
  await cluster.installCrd(parseCrd(readText(crdPath("tenantcontrolplane-2026"))));
  await cluster.installCrd(clusterScopedCrd("DataStore", "kamaji.clastix.io"));
  await cluster.installCrd(clusterScopedCrd("VPCNetworkConfiguration", "crd.nsx.vmware.com"));
  await createInCluster(dataStore("default"));
  const kubeconfig = cluster.kubeconfig(await accountToken(cluster));
  await grantRights(cluster, FLAGS);
  server = await startServer([...FLAGS, `--kubeconfig=${kubeconfig}`]);
  await untilReady(server);
  await register(cluster, server, FLAGS);
  await cluster.untilRefused(tenantWith({ dataStore: "none" }), "data-store-exists");
});
afterAll(() => cluster?.stop());

test("each case gets its errors, unless Kamaji's CRD refuses it first", async () => {
  const byCrd = [];
  for (const [title, object, expected] of KAMAJI_CASES) {
    if ((await attempt(object, "seeder")).status !== 201) {
      byCrd.push([title, expected.length > 0]);
      continue;
    }
    const causes = (await attempt(object)).json.details?.causes ?? [];
    expect(
      causes.map(({ field, message }) => `${/\[([a-z-]+)\]$/.exec(message)[1]} ${field}`),
      title,
    ).toEqual(expected);
  }
  expect(byCrd).toEqual([]);
});

test("a gateway is allowed as soon as the TLSRoute CRD serves v1", async () => {
  await cluster.installCrd(tlsRouteCrd(["v1alpha2", true]));
  expect(refusedBy(await attempt(tenantWith({ controlPlane: { gateway: {} } })))).toEqual([
    "gateway-api-installed",
  ]);
  await cluster.installCrd(tlsRouteCrd(["v1", true]));
  expect(refusedBy(await attempt(tenantWith({ controlPlane: { gateway: {} } })))).toEqual([]);
});

test("every sample that the CRD admits is allowed, once its DataStore exists", async () => {
  const samples = samplesOf("TenantControlPlane");
  for (const name of new Set(samples.map(({ spec }) => spec.dataStore)))
    if (name && name !== "default") await createInCluster(dataStore(name));
  const statuses = (as) => Promise.all(samples.map(async (sample) => (await attempt(sample, as)).status));
  expect(await statuses("seeder")).toContain(201);
  expect(await statuses()).toEqual(await statuses("seeder"));
});

test("a tenant steps one version at a time, and is still edited and scaled after its DataStore has gone", async () => {
  await createInCluster(dataStore("going"));
  const stored = succeeded(await cluster.create(tenantWith({ dataStore: "going" })));
  await cluster.must(["delete", "datastore", "going"]);
  await cluster.untilRefused(tenantWith({ dataStore: "going" }, { name: "other" }), "data-store-exists");
  const upgrade = async (version) =>
    refusedBy(await cluster.patch(stored, { spec: { kubernetes: { version } } }));
  expect([await upgrade("v1.32.0"), await upgrade("v1.31.0")]).toEqual([["version-step"], []]);
  await cluster.must(["scale", "tenantcontrolplane/tenant", "--replicas=3"]);
  await cluster.must(["delete", "tenantcontrolplane/tenant"]);
});

test("of eight that adopt one VPC at once one does, and a missing VPC only warns", async () => {
  const adopting = (name, vpc) => cluster.create(named(network({ type: "vpc" }, vpc), name));
  await createInCluster({
    apiVersion: "crd.nsx.vmware.com/v1alpha1",
    kind: "VPCNetworkConfiguration",
    metadata: { name: "vpc" },
  });
  const answers = await Promise.all(Array.from({ length: 8 }, (_, at) => adopting(`owner-${at}`, "vpc")));
  const [winner, ...others] = answers.toSorted((a, b) => a.status - b.status);
  expect([winner.status, winner.headers.warning]).toEqual([201, undefined]);
  for (const { json } of others)
    expect(json.message).toContain(`NamespaceNetworkConfiguration ${winner.json.metadata.name}`);
  expect(await adopting("early", "restored-later")).toMatchObject({
    status: 201,
    headers: { warning: [expect.stringContaining("[adoption-exists]")] },
  });
  // The rights of the rules do not include the server's own right to read its registration.
  const faults = server.output.logs.filter(({ level }) => level !== "info");
  expect(faults.filter(({ msg }) => !msg.startsWith("cannot tell whether the rules"))).toEqual([]);
});
