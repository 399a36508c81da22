// An API server's word on what `crd merge` keeps, drops and refuses.
import { afterAll, beforeAll, expect, test } from "vitest";
import { printManifests } from "../../src/k8s/manifests/print.js";
import { object, specOf, text } from "../support/crds.js";
import {
  CEL,
  DEAD_RULES,
  entriesOf,
  LIVE_RULES,
  MISFITS,
  mergeOf,
  revisionWith,
  thingCrd,
} from "../support/merges.js";
import { startCluster, succeeded } from "./support/cluster.js";

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

const tryOut = (crd) => cluster.api(`${CRDS}?dryRun=All`, { body: crd });

test.each([...DEAD_RULES, ...LIVE_RULES])("a rule is kept exactly if it still compiles: %s", async (rule) => {
  const crds = revisionWith({ rule });
  const { crd } = await mergeOf(crds);
  succeeded(await tryOut(crds.existing));
  succeeded(await tryOut(crd));
  const { status } = await tryOut(thingCrd({ ...specOf(crds.generated), [CEL]: [{ rule }] }));
  expect(status).toBe(entriesOf(crd).length > 0 ? 201 : 422);
});

test.each(MISFITS)("the result installs unless the merge says otherwise: $title", async ({ crds }) => {
  const { crd, harm } = await mergeOf(crds);
  succeeded(await tryOut(crds.existing));
  expect((await tryOut(crd)).status).toBe(harm === "refusal" ? 422 : 201);
});

test("kubectl reads control characters as they were meant", async () => {
  const spec = text({ pattern: "a\u0085b\u2028c\u2029d\u007fe\u009ff\ufeffg\uffff" });
  const existing = printManifests([thingCrd(spec)]);
  for (const input of [existing, (await mergeOf({ existing, generated: thingCrd(text()) })).text]) {
    const { stdout } = await cluster.must(["create", "--dry-run=server", "-o", "json", "-f", "-"], input);
    expect(specOf(JSON.parse(stdout))).toEqual(spec);
  }
});

test("a CRD from a cluster merges to what was applied", async () => {
  const generated = { ...thingCrd(object({})), metadata: { name: "others.test.example" } };
  generated.spec.names = { kind: "Other", plural: "others" };
  await cluster.must(["apply", "-f", "-"], JSON.stringify(generated));
  const { stdout } = await cluster.must([
    "get",
    "crd",
    generated.metadata.name,
    "-o",
    "yaml",
    "--show-managed-fields",
  ]);
  const { crd, report } = await mergeOf({ existing: stdout, generated, base: generated });
  expect([crd, report]).toEqual([generated, []]);
});
