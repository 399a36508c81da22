// `check --crds` on Gateway API's CRDs, which are rich in CEL, beside a real API server.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { startCluster } from "../cluster/support/cluster.js";
import { agreementOn } from "../cluster/support/schema-agreement.js";
import { SEED } from "../support/arbitraries.js";
import { readText } from "../support/files.js";
import { fieldgate } from "../support/processes.js";
import { variationsFrom } from "../support/variations.js";
import { setting } from "./inputs.js";

const FOLDER = join(setting("UPSTREAM_DIR"), "gateway-api");
const CASES = Number(process.env.CASES ?? 6000);
const filesIn = (folder) =>
  readdirSync(join(FOLDER, folder), { recursive: true })
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => join(folder, file));
const objectsIn = (folder) =>
  filesIn(folder).flatMap((file) =>
    parseAllDocuments(readText(FOLDER, file), { version: "1.1" }).map((one) => one.toJS()),
  );
const SAMPLES = ["examples", "invalid-examples"].flatMap(objectsIn).filter(Boolean);

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

test("check passes every example and refuses every invalid one, as the API server does", async () => {
  const check = (folder) =>
    fieldgate(["check", "--strict", "--crds=v1.4.0", "-o", "json", folder], { cwd: FOLDER });
  const [valid, invalid] = await Promise.all(["examples", "invalid-examples"].map(check));
  expect(JSON.parse(valid.stdout)).toMatchObject({ violations: [], skipped: [] });
  expect([...new Set(JSON.parse(invalid.stdout).violations.map(({ file }) => file))].sort()).toEqual(
    filesIn("invalid-examples").sort(),
  );

  for (const crd of objectsIn("v1.4.0")) await cluster.installCrd(crd);
  await cluster.must(["apply", "-f", join(FOLDER, "examples/0-namespaces.yaml")]);
  const apply = (path) => cluster.kubectl(["apply", "--dry-run=server", "-R", "-f", join(FOLDER, path)]);
  expect((await apply("examples")).stderr).not.toMatch(/invalid|unknown field/);
  expect((await apply("invalid-examples")).stdout).toBe("");
});

/** The samples' own values, by the name of their field. Random ones would rarely get past the schema. */
function valuesByName() {
  const values = new Map();
  JSON.stringify(
    SAMPLES.map(({ spec }) => spec),
    (name, value) => {
      values.set(name, [...(values.get(name) ?? []), value]);
      return value;
    },
  );
  return values;
}

test("variations get the API server's errors, under over a hundred CEL rules", async () => {
  const [{ pick, vary }, allBroken] = [variationsFrom(SEED, valuesByName()), new Set()];
  for (const crd of objectsIn("v1.4.0").filter(({ spec }) => /Route|^Gateway$|TLS/.test(spec.names.kind))) {
    const version = crd.spec.versions.find(({ name }) => name === "v1");
    const schema = version.schema.openAPIV3Schema;
    const { kind } = crd.spec.names;
    await cluster.installCrd({ ...crd, spec: { ...crd.spec, versions: [{ ...version, storage: true }] } });
    const own = SAMPLES.filter((one) => one.kind === kind).map(({ spec }) => ({
      apiVersion: `${crd.spec.group}/v1`,
      kind,
      metadata: { name: "a", namespace: "default" },
      spec,
    }));
    const writes = Array.from({ length: /Route/.test(kind) ? CASES : CASES / 3 }, () => {
      const sample = pick(own);
      return { object: { ...sample, spec: vary(sample.spec, schema.properties.spec) } };
    });
    const { differences, broken, skipped } = await agreementOn(cluster, version)(writes);
    expect(differences.slice(0, 2), kind).toEqual([]);
    expect([...skipped].filter((one) => !one.startsWith("all,"))).toEqual([]);
    for (const rule of broken) allBroken.add(`${kind} ${rule.replace(/: .* evaluating rule:/, ":")}`);
  }
  console.log(`${allBroken.size} rules were broken`);
  expect(allBroken.size).toBeGreaterThanOrEqual(100);
});
