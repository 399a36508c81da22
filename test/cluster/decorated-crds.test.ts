import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { OBJECTS, SEED } from "../support/arbitraries.js";
import { cloudStackCrd, recordCrd, tenantCrd } from "../support/crds.js";
import { findings } from "../support/findings.js";
import { cloudStack, domain, named, record, tenant } from "../support/objects.js";
import { fieldgate } from "../support/processes.js";
import { startCluster, succeeded } from "./support/cluster.js";

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

async function decorated(crd) {
  const { stdout, stderr } = await fieldgate(["crd", "decorate", "-"], { input: JSON.stringify(crd) });
  return { crd: JSON.parse(stdout), held: stderr.match(/[a-z-]+(?= is in the CRD$)/gm) };
}

/** The API server prunes nulls before any rule, ours included, sees an object. */
const withoutNulls = (object) => JSON.parse(JSON.stringify(object, (_, value) => value ?? undefined));

const bounded = { maxItems: 16 };
const CASES = [
  [tenantCrd(), ["source-range-service-type"]],
  [tenantCrd(bounded), ["source-range-cidr", "source-range-service-type"]],
  [cloudStackCrd(), ["failure-domains-required", "failure-domain-endpoint", "endpoint-immutable"]],
  [
    cloudStackCrd(bounded, { maxLength: 300 }),
    [
      "failure-domains-required",
      "failure-domain-name",
      "failure-domain-unique",
      "failure-domain-network",
      "failure-domain-endpoint",
      "failure-domain-kept",
      "endpoint-immutable",
    ],
  ],
  [recordCrd(), ["record-data-exactly-one"]],
];

test.each(CASES)(
  "decorated CRD %# refuses what its rules refuse, and nothing that the engine allows",
  async (plain, rules) => {
    const { crd, held } = await decorated(plain);
    expect(held).toEqual(rules);
    await cluster.installCrd(crd);
    const seen = new Set();
    const agrees = fc.asyncProperty(OBJECTS[crd.spec.names.kind], async (object) => {
      const { status, json } = await cluster.create(object, { dryRun: true });
      // The plain CRD refuses a null item too.
      fc.pre(!json.message?.includes('"null"'));
      const denying = findings(withoutNulls(object)).flatMap(({ denies, rule }) => (denies ? rule : []));
      if (denying.length === 0) expect(json.message).toBeUndefined();
      // No rule runs after an enum has refused a value.
      const runsRules = !json.message?.includes("Unsupported value");
      const expected = runsRules ? denying.filter((rule) => held.includes(rule)) : [];
      for (const rule of expected) expect(json.message).toContain(`[${rule}]`);
      seen.add(status);
    });
    await fc.assert(agrees, { seed: SEED, numRuns: 200, includeErrorInReport: true });
    expect(seen).toEqual(new Set([201, 422]));
  },
);

test.each([
  [tenantCrd(bounded), tenant(["x"], "NodePort")],
  [cloudStackCrd(bounded, { maxLength: 300 }), cloudStack([{ name: "A" }], { host: "h", port: 1 })],
  [recordCrd(), record({ rrdatasRefs: [{ name: "a" }], routingPolicy: { geo: [{}] } })],
])("an object stored before decoration %# can still change its metadata", async (plain, object) => {
  await cluster.installCrd(plain);
  const stored = succeeded(await cluster.create(object));
  await cluster.must(
    ["apply", "--server-side", "--force-conflicts", "-f", "-"],
    JSON.stringify((await decorated(plain)).crd),
  );
  await cluster.untilAnswers(named(object, "another"), ({ status }) => status === 422);
  expect((await cluster.patch(stored, { metadata: { labels: { a: "b" } } })).status).toBe(200);
});

test("the endpoint is set once, and cannot go with its parent", async () => {
  await cluster.installCrd((await decorated(cloudStackCrd())).crd);
  const stored = succeeded(await cluster.create(cloudStack([domain("a")])));
  const patch = async (spec) => (await cluster.patch(stored, { spec })).status;
  expect(await patch({ controlPlaneEndpoint: { host: "h", port: 1 } })).toBe(200);
  expect([
    await patch({ controlPlaneEndpoint: { port: 2 } }),
    await patch({ controlPlaneEndpoint: null }),
    await patch(null),
  ]).toEqual([422, 422, 422]);
});
