import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import { containerValidator, longValidator } from "../support/container-rules.js";
import { ROOT, readText } from "../support/files.js";
import {
  badRanges,
  cloudStack,
  domain,
  manyDomains,
  manyRanges,
  named,
  network,
  otherRanges,
  record,
  service,
  tenant,
} from "../support/objects.js";
import { fieldgate } from "../support/processes.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { installPolicies } from "./support/policy-agreement.js";
import { SPECIMENS } from "./support/specimens.js";

const tier1 = (namespaceCIDRs, ingressCIDRs) => network({ nsxTier1Config: { namespaceCIDRs, ingressCIDRs } });

/** Stored before the policies, each with the update that must still fit the cost budget. */
const LONG = [
  ["ranges", tenant(badRanges(100)), tenant([...badRanges(100).reverse(), "10.0.0.0/8"])],
  ["misplaced", tenant(manyRanges(100), "NodePort"), tenant(manyRanges(100).reverse(), "NodePort")],
  ["overlaps", tier1(manyRanges(100), manyRanges(100)), tier1(manyRanges(100), manyRanges(100).reverse())],
  ["apart", tier1(manyRanges(208), otherRanges(208)), tier1(manyRanges(208), otherRanges(208).reverse())],
  ["domains", cloudStack(manyDomains(50)), cloudStack([...manyDomains(50).reverse(), domain("new")])],
  [
    "broken",
    cloudStack(manyDomains(50, { acsEndpoint: {}, zone: {} })),
    cloudStack(manyDomains(50, { acsEndpoint: { name: "a" }, zone: {} }).reverse()),
  ],
];
/** A Service's policy fails open, so only a denial shows that it ran to the end. */
const LONG_SERVICES = [
  ["field", service(badRanges(100)), service([...badRanges(100).reverse(), "09.0.0.0/8"])],
  ["annotation", service([], `${badRanges(100)}`), service([], `${badRanges(100)},09.0.0.0/8`)],
];
const HUGE = named(cloudStack(manyDomains(8000, { acsEndpoint: {} })), "huge", {
  finalizers: ["example.com/hold"],
});

let cluster;
const stored = new Map();

beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installExampleCrds();
  for (const [name, object] of [...LONG, ...LONG_SERVICES, ["huge", HUGE]])
    stored.set(name, succeeded(await cluster.create(named(object, name))));
  await cluster.must(["apply", "-k", join(ROOT, "deploy/policies")]);
  for (const { bad, rule } of SPECIMENS) await cluster.untilRefused(bad, rule);
});
afterAll(() => cluster?.stop());

test.each(SPECIMENS)("the shipped policies judge a $kind with no pod", async ({ good, bad, field, rule }) => {
  expect((await cluster.create(good, { dryRun: true })).status).toBe(201);
  const { status, json } = await cluster.create(bad, { dryRun: true });
  expect([
    status,
    json.message.includes(`denied request: ${field}: `),
    json.message.endsWith(`[${rule}]`),
  ]).toEqual([422, true, true]);
});

test("a denial lists as many violations as fit, then how many more", async () => {
  const message = (await cluster.create(tenant(badRanges(300)))).json.message.split("denied request: ")[1];
  const listed = message.split("; ").slice(0, -1);
  expect(message.endsWith(`; and ${300 - listed.length} more`)).toBe(true);
  expect(message.length).toBeLessThanOrEqual(5120);
  expect(message.length + listed.at(-1).length).toBeGreaterThan(5080);
});

test.each(LONG)("an update of long lists fits the cost budget: %s", async (name, _, object) => {
  const { status, json, headers } = await cluster.update(stored.get(name), object, { dryRun: true });
  expect([status, json.message]).toEqual([200, undefined]);
  expect(`${headers.warning}`).not.toContain("cost");
});

test.each(LONG_SERVICES)("a Service's long %s fits the cost budget", async (name, _, object) => {
  const { json } = await cluster.update(stored.get(name), object, { dryRun: true });
  expect(json.message).toMatch(/denied request: [^;]+ \[source-range-cidr\]$/);
});

test("kubectl prints the denial that the docs show", async () => {
  const { stderr } = await cluster.kubectl([
    "apply",
    "-f",
    join(ROOT, "examples/manifests/tenant-denied.yaml"),
  ]);
  expect(/```text\n(.*?)```/s.exec(readText(ROOT, "docs/running/policies.md"))[1]).toBe(stderr);
});

test("an object beyond the budget cannot change its list, but can lose its finalizer", async () => {
  const changed = await cluster.update(
    stored.get("huge"),
    cloudStack([...HUGE.spec.failureDomains, domain("new")]),
  );
  expect(changed.json.message).toMatch(/cost (limit|budget)/);
  expect((await cluster.patch(HUGE, { metadata: { finalizers: null } })).status).toBe(200);
});

test("modes, exemptions and the deny code apply, and pruning takes the old policies away", async () => {
  const flags = [
    "--mode=TenantControlPlane=warn",
    "--mode=CloudStackCluster=off",
    "--exempt-group=restorers",
    "--deny-code=403",
  ];
  const prune = ["ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"].map(
    (kind) => `--prune-allowlist=admissionregistration.k8s.io/v1/${kind}`,
  );
  const { stdout } = await fieldgate(["manifests", "policy", ...flags]);
  await cluster.must(
    ["apply", "-f", "-", "--prune", "-l", "app.kubernetes.io/name=fieldgate", ...prune],
    stdout,
  );

  await cluster.untilAnswers(
    tenant(["x"]),
    ({ status, headers }) => status === 201 && `${headers.warning}`.includes("[source-range-cidr]"),
  );
  await cluster.untilAnswers(cloudStack([]), ({ status }) => status === 201);
  await cluster.untilAnswers(record({}), ({ status }) => status === 403);
  expect((await cluster.create(record({}), { as: "restorer" })).status).toBe(201);
});

test("policies that were split can be applied, and every rule of them holds", async () => {
  await installPolicies(cluster, new Registry([longValidator(250), containerValidator()]));
  // Running one policy while another is compiled can crash an API server, so the last to be applied is tried first.
  const template = {
    metadata: { labels: { app: "a" } },
    spec: { containers: [{ name: "a", image: "a" }] },
  };
  const spec = { selector: { matchLabels: { app: "a" } }, template };
  await cluster.untilRefused(
    { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "a" }, spec },
    "registry",
  );
  const labelled = (label) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "a", labels: { [label]: "" } },
  });
  for (const label of ["0", "124", "249"]) await cluster.untilRefused(labelled(label), `r${label}`);
  expect((await cluster.create(labelled("250"))).status).toBe(201);
});

test("a policy just under the size at which we split can be applied", async () => {
  const registry = new Registry([longValidator(30, "&".repeat(1000))]);
  expect((await installPolicies(cluster, registry)).stdout).not.toContain("part-2");
});
