// Validators of one kind with different scopes, on every surface.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { crdOf } from "../support/crds.js";
import { folderWith, validatorsModule } from "../support/files.js";
import { fieldgate } from "../support/processes.js";
import { podSpec, workload } from "../support/workloads.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { ENFORCERS, POD_FLAGS, refusedBy } from "./support/enforcers.js";

const SCOPES = {
  exempting: { exemptNamespaces: ["a"] },
  listing: { namespaces: ["a"] },
  "by-namespace-label": { namespaceSelector: { matchLabels: { stage: "live" } } },
  "by-object-label": { objectSelector: { matchExpressions: [{ key: "tier", operator: "Exists" }] } },
  conditional: { matchCondition: 'object.metadata.name != "spared"' },
  "second-version": { versions: ["v2"] },
  plain: {},
  "plain-too": {},
};

/** Each validator refuses an object whose `spec.breaks` holds its id. */
const FLAGS = [
  "--no-built-in",
  `--validators=${validatorsModule(`export default Object.entries(${JSON.stringify(SCOPES)}).map(([id, scope]) => f.defineValidator({
    group: "test.example", versions: ["v1"], kind: "Thing", resource: "things", ...scope,
    schema: z.object({ spec: z.object({ breaks: z.array(z.string()) }) }),
    rules: ({ spec }) => ({ [id]: f.must(f.not(spec.breaks.includes(id)), "is broken") }) }));`)}`,
  `--validators=${validatorsModule(`export default f.defineValidator({
    group: "", versions: ["v1"], kind: "Namespace", resource: "namespaces", schema: z.object({}),
    namespaceSelector: { matchLabels: { guarded: "yes" } },
    rules: ({ metadata }) => ({ "keeps-label": f.must(f.present(f.entry(metadata.labels, "guarded")), "must stay") }) });`)}`,
];

const thing = (id, { version = "v1", ...metadata }) => ({
  apiVersion: `test.example/${version}`,
  kind: "Thing",
  metadata: { name: "a", namespace: "b", ...metadata },
  spec: { breaks: [id].flat() },
});

/** The rule that an object breaks, where the object is, and whether it is in that rule's scope. */
const CASES = [
  ["exempting", { namespace: "a" }, false],
  ["exempting", {}, true],
  ["plain", { namespace: "a" }, true],
  ["listing", { namespace: "a" }, true],
  ["listing", {}, false],
  ["by-namespace-label", { namespace: "live" }, true],
  ["by-namespace-label", {}, false],
  ["by-object-label", { labels: { tier: "" } }, true],
  ["by-object-label", {}, false],
  ["conditional", {}, true],
  ["conditional", { name: "spared" }, false],
  ["second-version", {}, true],
  ["plain", { version: "v2" }, true],
];

async function startWithThings(flags) {
  const cluster = await startCluster(flags);
  const crd = crdOf("Thing");
  crd.spec.versions.push({ ...crd.spec.versions[0], name: "v2", storage: false });
  await cluster.installCrd(crd);
  for (const [name, labels] of [["a"], ["b"], ["live", { stage: "live" }]])
    await cluster.api("/api/v1/namespaces", { body: { metadata: { name, labels } } });
  return cluster;
}

describe.each(Object.keys(ENFORCERS))("under the %s", (enforcer) => {
  let cluster;
  beforeAll(async () => {
    cluster = await startWithThings();
    await ENFORCERS[enforcer](cluster, FLAGS);
    await cluster.untilRefused(thing("plain-too", {}), "plain-too");
  });
  afterAll(() => cluster?.stop());

  test.each(CASES)("%s on %j: %s", async (id, where, isRefused) => {
    expect(refusedBy(await cluster.create(thing(id, where), { dryRun: true }))).toEqual(
      isRefused ? [id] : [],
    );
  });

  test("validators of one scope answer together from the webhook, and one policy at a time", async () => {
    const refused = refusedBy(await cluster.create(thing(["plain", "plain-too"], {}), { dryRun: true }));
    expect(refused).toHaveLength(enforcer === "webhook" ? 2 : 1);
  });

  test("an update that takes an object out of a selector is still judged", async () => {
    const stored = succeeded(await cluster.create(thing([], { name: "leaving", labels: { tier: "" } })));
    expect(
      refusedBy(
        await cluster.patch(stored, { metadata: { labels: null }, spec: { breaks: ["by-object-label"] } }),
      ),
    ).toEqual(["by-object-label"]);
  });

  test("an object that enters a selector is forgiven nothing, and one that is inside or leaves it is", async () => {
    const relabel = async (name, labels, tier) => {
      const stored = succeeded(
        await cluster.create(thing("by-object-label", { name, labels }), { as: "seeder" }),
      );
      return refusedBy(await cluster.patch(stored, { metadata: { labels: { tier } } }));
    };
    expect(await relabel("entering", {}, "gold")).toEqual(["by-object-label"]);
    expect(await relabel("inside", { tier: "" }, "gold")).toEqual([]);
    expect(await relabel("left", { tier: "" }, null)).toEqual([]);
  });

  test.each(["", "/status"])("a Namespace that drops a selected label%s is still judged", async (route) => {
    const name = `guarded-${route.length}`;
    succeeded(
      await cluster.api("/api/v1/namespaces", { body: { metadata: { name, labels: { guarded: "yes" } } } }),
    );
    const body = { metadata: { labels: { guarded: null } } };
    const type = "application/merge-patch+json";
    expect(
      refusedBy(await cluster.api(`/api/v1/namespaces/${name}${route}`, { method: "PATCH", type, body })),
    ).toEqual(["keeps-label"]);
  });
});

describe("outside admission", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startWithThings(POD_FLAGS);
  });
  afterAll(() => cluster?.stop());

  const objects = CASES.map(([id, where], at) => thing(id, { name: `case-${at}`, ...where }));
  const inScope = (isKnown) =>
    objects.filter((_, at) => CASES[at][2] || !isKnown(CASES[at][0])).map(({ metadata }) => metadata.name);
  const report = async (...args) => JSON.parse((await fieldgate([...args, "-o", "json"])).stdout);
  const namesIn = ({ violations }) => violations.map(({ object }) => object.name).sort();

  test("audit agrees, and says that it cannot evaluate a matchCondition", async () => {
    for (const object of objects) succeeded(await cluster.create(object));
    const found = await report("audit", `--kubeconfig=${cluster.config}`, ...FLAGS);
    expect(namesIn(found)).toEqual(inScope((id) => id !== "conditional").sort());
    expect(found.skipped).toEqual([expect.stringContaining("the matchCondition of Thing")]);
  });

  test("check agrees, and says that it knows no namespace's labels, and converts no version", async () => {
    const files = Object.fromEntries(objects.map((object) => [`${object.metadata.name}.yaml`, object]));
    const found = await report("check", folderWith(files), ...FLAGS);
    const converted = ["case-11", "case-12"];
    expect(namesIn(found)).toEqual(
      inScope((id) => !["conditional", "by-namespace-label"].includes(id))
        .filter((name) => !converted.includes(name))
        .sort(),
    );
    expect(found.skipped.join("\n")).toMatch(/namespaceSelector of Thing[\s\S]*matchCondition of Thing/);
    expect(found.skipped.join("\n")).toContain("Thing/second-version was not run on test.example/v1");
  });

  test("audit reports a workload once, and still finds what only its Pods have", async () => {
    const privileged = { securityContext: { privileged: true } };
    const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => ({
      ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
    });
    const create = async (kind, spec, metadata) =>
      succeeded(await cluster.create(workload(kind, spec, metadata)));
    const deployment = await create("Deployment", podSpec(privileged));
    const replicaSet = await create("ReplicaSet", podSpec(privileged), ownedBy(deployment));
    const past = workload("ReplicaSet", podSpec({}, { hostIPC: true }), {
      name: "past",
      ...ownedBy(deployment),
    });
    succeeded(await cluster.create({ ...past, spec: { ...past.spec, replicas: 0 } }));
    for (const name of ["web-1", "web-2"])
      await create("Pod", podSpec(privileged, { hostPID: true }), { name, ...ownedBy(replicaSet) });
    await create("Pod", podSpec(privileged), {
      name: "orphan",
      ...ownedBy({ ...replicaSet, metadata: { name: "gone", uid: "1" } }),
    });

    const { violations } = await report(
      "audit",
      `--kubeconfig=${cluster.config}`,
      "--no-built-in",
      "--validators=fieldgate/pod-security/baseline",
    );
    expect(violations.map(({ object, rule }) => `${object.kind} ${object.name} ${rule}`)).toEqual([
      "Deployment web privileged",
      "Pod orphan privileged",
      "Pod web-1 host-namespaces",
    ]);
  });
});
