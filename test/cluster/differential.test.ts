import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import { builtIn } from "../../src/index.js";
import { OBJECTS, SEED, serviceLike, writesOf } from "../support/arbitraries.js";
import { crdOf } from "../support/crds.js";
import { gadget, gadgets } from "../support/gadget.js";
import { service } from "../support/objects.js";
import { startCluster } from "./support/cluster.js";
import { installPolicies, PolicyAgreement } from "./support/policy-agreement.js";
import { SPECIMENS } from "./support/specimens.js";

const CASES_PER_KIND = Number(process.env.CASES ?? 700);

// Kubernetes refuses most bad Services before any policy runs. On a CRD, all of the same CEL is reached.
const serviceTwin = {
  ...builtIn.service,
  group: "test.example",
  kind: "Twin",
  resource: "twins",
  matchCondition: undefined,
};
const registry = new Registry([...Object.values(builtIn), serviceTwin, gadget]);

const realServices = serviceLike("v1", "Service", fc.constant("LoadBalancer")).map((object) => ({
  ...object,
  spec: { ...object.spec, ports: [{ port: 443 }], allocateLoadBalancerNodePorts: false },
}));
const ARBITRARIES = {
  ...OBJECTS,
  Service: realServices,
  Twin: serviceLike("test.example/v1", "Twin"),
  Gadget: gadgets,
};
const NEVER_REACHED = { Service: ["source-range-service-type"] };

let cluster;

beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installExampleCrds();
  await cluster.installCrd(crdOf("Twin"));
  await cluster.installCrd(crdOf("Gadget"));
  await installPolicies(cluster, registry);
  for (const { bad, rule } of SPECIMENS) await cluster.untilRefused(bad, rule);
  await cluster.untilRefused(
    { ...service(["x"]), apiVersion: "test.example/v1", kind: "Twin" },
    "source-range-cidr",
  );
  await cluster.untilRefused(
    { apiVersion: "test.example/v1", kind: "Gadget", metadata: { name: "a" } },
    "enabled-set",
  );
});
afterAll(() => cluster?.stop());

test.each(Object.keys(ARBITRARIES))(
  "%s: the policies and the engine name the same violations",
  async (name) => {
    const agreement = new PolicyAgreement(cluster, registry, name);
    const agrees = fc.asyncProperty(writesOf(ARBITRARIES[name]), async (write) =>
      fc.pre(await agreement.expectOn(write)),
    );
    await fc.assert(agrees, { seed: SEED, numRuns: CASES_PER_KIND, includeErrorInReport: true });

    expect(agreement.cases).toBe(CASES_PER_KIND);
    expect([agreement.neverFailed, agreement.neverPassed]).toEqual([NEVER_REACHED[name] ?? [], []]);
    expect(agreement.forgiven).toBeGreaterThan(0);
  },
);
