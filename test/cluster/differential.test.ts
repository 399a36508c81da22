import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry.js";
import { builtIn } from "../../src/index.js";
import { printManifests } from "../../src/manifests/print.js";
import { compilePolicies } from "../../src/policy/policy.js";
import { hasCelForm } from "../../src/validator/rule.js";
import { OBJECTS, SEED, serviceLike, updatesOf } from "../support/arbitraries.js";
import { crdOf } from "../support/crds.js";
import { findings } from "../support/findings.js";
import { gadget, gadgets } from "../support/gadget.js";
import { named, service } from "../support/objects.js";
import { pathOf, startCluster, succeeded } from "./support/cluster.js";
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
let count = 0;

beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installExampleCrds();
  await cluster.installCrd(crdOf("Twin"));
  await cluster.installCrd(crdOf("Gadget"));
  const exemptions = { users: ["seeder"], groups: [], namespaces: [] };
  await cluster.must(
    ["create", "-f", "-"],
    printManifests(compilePolicies(registry, { exemptions, denyCode: 422 }).manifests),
  );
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

/** `field rule` for each violation that a policy's message lists. */
function listedIn(message) {
  const text = message.replace(/^.*? with binding '[^']*'(?: denied request)?: /s, "");
  const listed = [...`; ${text}`.matchAll(/; (\S+): .*? \[([a-z-]+)\](?=; |$)/g)].map(
    ([, field, rule]) => `${field} ${rule}`,
  );
  // An evaluation error is a 422 too, and must not pass for a denial.
  if (listed.length === 0 || /resulted in error|failed expression/.test(text))
    throw new Error(`the policy failed: ${message}`);
  return listed.sort();
}

/** The API server's answer, or nothing if Kubernetes itself refused first. */
async function submit({ object, old }) {
  const name = `case-${count++}`;
  let response;
  if (old === undefined) {
    response = await cluster.create(named(object, name), { dryRun: true });
  } else {
    const stored = await cluster.create(named(old, name), { as: "seeder" });
    if (stored.status === 422 && old.kind === "Service") return undefined;
    response = await cluster.update(succeeded(stored), object, { dryRun: true });
    if (old.kind === "Service") await cluster.api(pathOf(stored.json), { method: "DELETE" });
  }
  const isNative = response.status === 422 && !response.json.message.includes("ValidatingAdmissionPolicy");
  return isNative && object.kind === "Service" ? undefined : response;
}

test.each(Object.keys(ARBITRARIES))(
  "%s: the policies and the engine name the same violations",
  async (name) => {
    const { rules } = registry.kinds.find(({ kind }) => kind === name).validators[0];
    const inPolicy = rules.filter(({ rule }) => hasCelForm(rule));
    const seen = { failed: new Set(), passed: new Set(), forgiven: 0, cases: 0 };
    const objects = ARBITRARIES[name];
    const writes = fc.oneof(
      objects.map((object) => ({ object })),
      { weight: 3, arbitrary: updatesOf(objects) },
    );

    const agrees = fc.asyncProperty(writes, async (write) => {
      const response = await submit(write);
      fc.pre(response !== undefined);
      const found = findings(write.object, write.old, { registry });
      const having = (outcome) =>
        found
          .filter((finding) => finding.outcome === outcome && inPolicy.some(({ id }) => id === finding.rule))
          .map(({ error, rule }) => `${error.path} ${rule}`)
          .sort();

      expect(response.status < 300 ? [] : listedIn(response.json.message)).toEqual(having("denied"));
      expect(response.status < 300).toBe(!found.some(({ denies }) => denies));
      const warnings = (response.headers.warning ?? []).filter((one) =>
        one.includes("ValidatingAdmissionPolicy"),
      );
      const warned = warnings.flatMap((one) => listedIn(JSON.parse(one.slice("299 - ".length))));
      // On an update, a policy says nothing of fields that did not change.
      if (write.old === undefined) expect(warned).toEqual(having("warned"));
      else expect(having("warned")).toEqual(expect.arrayContaining(warned));

      seen.cases++;
      seen.forgiven += Number(found.some(({ outcome }) => outcome === "forgiven"));
      for (const { id } of inPolicy) {
        seen[
          found.some(({ rule, outcome }) => rule === id && outcome !== "forgiven") ? "failed" : "passed"
        ].add(id);
      }
    });
    await fc.assert(agrees, { seed: SEED, numRuns: CASES_PER_KIND, includeErrorInReport: true });

    const ids = inPolicy.map(({ id }) => id);
    expect(seen.cases).toBe(CASES_PER_KIND);
    expect(ids.filter((id) => !seen.failed.has(id))).toEqual(NEVER_REACHED[name] ?? []);
    expect(ids.filter((id) => !seen.passed.has(id))).toEqual([]);
    expect(seen.forgiven).toBeGreaterThan(0);
  },
);
