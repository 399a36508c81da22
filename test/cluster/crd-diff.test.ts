// An API server's word on what `crd diff` says of a change, and of a stored object.
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PRUNING, REFUSING, SAFE, SAME, UNDECIDED, withField } from "../support/crd-changes.js";
import { crdOf, object, text } from "../support/crds.js";
import { folderWith } from "../support/files.js";
import { fieldgate, until } from "../support/processes.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { changesBetween, expectWitnesses, Trial } from "./support/witnesses.js";

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

const thing = (spec) => ({ apiVersion: "test.example/v1", kind: "Thing", metadata: { name: "a" }, spec });

/** Stores an object, upgrades the CRD, and tells what became of the object. */
async function fateOf(old, now, object) {
  const trial = await new Trial(cluster, old).install();
  const before = succeeded(await trial.send(object, ""));
  const marked = structuredClone(now);
  marked.spec.versions[0].schema.openAPIV3Schema.properties.mark = text();
  await trial.upgrade(marked);
  const patch = (body, type = "merge-patch+json") =>
    trial.send(body, "/a?dryRun=All&fieldManager=test", { method: "PATCH", type: `application/${type}` });
  const probe = () => trial.send({ ...object, mark: 1, metadata: { name: "b" } }, "?dryRun=All");
  await until("the new CRD", async () => (await probe()).json.message?.includes("mark"));
  const [edited, applied] = [await patch(thing({ other: "x" })), await patch(object, "apply-patch+yaml")];
  return { before: before.spec, after: edited.json.spec, edited: edited.status, applied: applied.status };
}

test.concurrent.each(Object.entries(REFUSING))("the witness and the stored object: %s", async (_, sides) => {
  const [old, now] = sides.slice(0, 2).map(withField);
  const changes = changesBetween(old, now).filter(({ witness }) => witness);
  expect(await expectWitnesses(cluster, old, now, changes)).toBe(1);

  const [{ witness, stored }] = changes;
  const { edited, applied } = await fateOf(old, now, witness.from ?? witness.object);
  expect({ isStuck: edited === 422, failsToApply: applied === 500 }).toEqual({
    isStuck: stored.name === "stuck",
    failsToApply: stored.name === "apply-fails",
  });
});

test.concurrent.each([
  ["a field", { b: "x" }],
  ["unknown fields", { c: "x" }],
  ["the entries of a map", { c: "x" }],
  ["a null", null],
])("a stored object loses %s", async (title, f) => {
  const { before, after } = await fateOf(...PRUNING[title].map(withField), thing({ f }));
  expect([before, after]).toEqual([{ f }, { other: "x", ...(f && { f: {} }) }]);
});

test("a new requirement of spec itself holds up every change to spec", async () => {
  const [old, now] = [{}, { required: ["a"] }].map((more) =>
    crdOf("Thing", object({ spec: object({ a: text(), other: text() }, more) })),
  );
  const [{ stored, witness }] = changesBetween(old, now);
  expect([stored.name, (await fateOf(old, now, witness.object)).edited]).toEqual(["stuck", 422]);
});

test("every CRD of the other cases is one that an API server takes", async () => {
  for (const [title, sides] of Object.entries({ ...SAME, ...SAFE, ...UNDECIDED }))
    for (const side of sides)
      expect(await new Trial(cluster, withField(side)).wouldInstall(), title).toBe(true);
});

const withSubresources = (replicas, phase, served = true) => {
  const crd = crdOf("Thing", object({ spec: object({ replicas }), status: object({ phase }) }));
  const subresources = {
    status: {},
    scale: { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" },
  };
  const v1 = { ...crd.spec.versions[0], subresources };
  return {
    ...crd,
    spec: { ...crd.spec, versions: [v1, { ...v1, name: "v1beta1", storage: false, served }] },
  };
};

test("a status and a version have witnesses, and a count of replicas that scale refused already has none", async () => {
  const old = withSubresources({ type: "integer" }, text());
  const now = withSubresources({ type: "integer", minimum: 0 }, text({ enum: ["Ready"] }), false);
  const changes = changesBetween(old, now).filter(({ severity }) => severity !== "safe");
  expect(changes.map(({ what, severity, witness }) => [what, severity, witness?.subresource])).toEqual([
    ["minimum", "review", undefined],
    ["enum", "breaking", "status"],
    ["served", "breaking", undefined],
  ]);
  expect(await expectWitnesses(cluster, old, now, changes)).toBe(2);

  await cluster.installCrd(old);
  const cwd = folderWith({ "crd.yaml": old, "thing.yaml": thing({ replicas: -1 }) });
  const [{ field, message }] = (await cluster.create(thing({ replicas: -1 }))).json.details.causes;
  expect((await fieldgate(["check", "--crds=crd.yaml", "thing.yaml"], { cwd })).stdout).toContain(
    `${field}: ${message}`,
  );
});

test("the cluster can be the old side, and knows which versions are stored", async () => {
  const [v1] = withField(text({ default: "a", nullable: false })).spec.versions;
  const withVersions = (...versions) => ({ ...withField(), spec: { ...withField().spec, versions } });
  const retired = { ...v1, name: "v1beta1", served: false, storage: false };
  await cluster.installCrd(withVersions({ ...v1, storage: false }, { ...retired, storage: true }));
  const folder = folderWith({
    "same.yaml": withVersions(retired, v1),
    "next/a.yaml": withVersions(v1),
    "next/b.yaml": crdOf("Other"),
  });
  await cluster.must(["apply", "-f", join(folder, "same.yaml")]);
  const diff = (path) =>
    fieldgate(["crd", "diff", "--cluster", `--kubeconfig=${cluster.config}`, path], { cwd: folder });

  expect(await diff("same.yaml")).toMatchObject({ code: 0, stdout: "1 CRD compared: no changes\n" });
  expect(await diff("next")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /breaking: things.test.example v1beta1: .* is in status.storedVersions.*\n.*safe: others.test.example: the CRD was added/,
    ),
  });
  expect((await cluster.kubectl(["apply", "-f", join(folder, "next/a.yaml")])).stderr).toContain(
    "storedVersions",
  );
});
