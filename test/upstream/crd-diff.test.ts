// `crd diff` on other projects' CRDs, beside crdify's findings and a real API server.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { definitionOf } from "../../src/k8s/crd/definition.js";
import { CrdSchema } from "../../src/k8s/structural/crd-schema.js";
import { startCluster } from "../cluster/support/cluster.js";
import { costDifferences, rulesIn } from "../cluster/support/cost-agreement.js";
import { inParallel } from "../cluster/support/schema-agreement.js";
import { changesBetween, expectWitnesses, Trial } from "../cluster/support/witnesses.js";
import { SEED } from "../support/arbitraries.js";
import { mutated, nodesIn, withOneVersion } from "../support/crd-mutations.js";
import { readText } from "../support/files.js";
import { variationsFrom } from "../support/variations.js";
import { crdPath, parseCrd, samplesOf, setting } from "./inputs.js";

const CEL = "x-kubernetes-validations";
const UPSTREAM = setting("UPSTREAM_DIR");
const MUTATIONS = Number(process.env.MUTATIONS ?? 20);
/** An API server holds back the first writes of a new kind for two seconds. */
const WAITING = 6;
const read = (...path) => parseCrd(readText(...path));
const gatewayCrds = (release) =>
  readdirSync(join(UPSTREAM, "gateway-api", release)).map((file) =>
    read(UPSTREAM, "gateway-api", release, file),
  );
const unsafe = (changes) => changes.filter(({ severity }) => severity !== "safe");

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

describe("crdify's pairs", () => {
  const PAIRS = readdirSync(join(UPSTREAM, "crdify"));

  /** Where we do not call crdify's finding breaking. The docs give the reasons. */
  const MILDER = {
    defaultvaluechanged: ["review default"],
    defaultvaluenetnew: ["review default"],
    defaultvalueremoved: ["review default"],
    descriptionchanged: ["safe description"],
    enumvalueadded: ["safe enum"],
    maxnetnew: ["safe maxProperties"],
    maxvaluedecreased: ["safe maxProperties"],
    minvalueincreased: ["review minProperties"],
    multipleincompatible: ["safe required", "safe enum"],
    nullableadded: ["safe nullable"],
    patternremoved: ["safe pattern"],
    requiredfieldadded: ["safe required"],
  };

  function findingsOf({ crdValidation = [], sameVersionValidation = [] }) {
    const ofFields = sameVersionValidation.flatMap(({ propertyComparisons }) =>
      propertyComparisons.flatMap(({ property, comparisonResults }) =>
        comparisonResults.map(({ name }) => ({ name, path: property.replace("^.", "") })),
      ),
    );
    return [
      ...crdValidation.map(({ name }) => ({
        name: name === "existingFieldRemoval" ? "field" : name,
        path: "",
      })),
      ...ofFields,
    ];
  }

  test("there are 22", () => expect(PAIRS).toHaveLength(22));

  test.concurrent.each(PAIRS)("%s", async (name) => {
    const [old, now, expected] = ["a.yaml", "b.yaml", "expected.json"].map((file) =>
      read(UPSTREAM, "crdify", name, file),
    );
    const changes = changesBetween(old, now);
    // A removed field and a changed type are one change here, where crdify lists each keyword that went with them.
    const ours = findingsOf(expected ?? {}).map((theirs) =>
      changes.find(
        ({ what, field }) =>
          [theirs.name, "field", "type"].includes(what) && `${field ?? ""}`.startsWith(theirs.path),
      ),
    );
    expect(ours).not.toContain(undefined);
    expect(
      ours
        .filter(({ severity }) => severity !== "breaking")
        .map(({ severity, what }) => `${severity} ${what}`),
    ).toEqual(MILDER[name] ?? []);
    expect(unsafe(changes).filter((change) => !ours.includes(change))).toEqual([]);
    await expectWitnesses(cluster, old, now, changes);
  });
});

test.each([
  [
    "Gateway API v1.2.0",
    () => [gatewayCrds("v1.1.0"), gatewayCrds("v1.2.0")],
    { breaking: 0, review: 9, witnesses: 0 },
  ],
  [
    "Gateway API v1.3.0",
    () => [gatewayCrds("v1.2.0"), gatewayCrds("v1.3.0")],
    { breaking: 0, review: 0, witnesses: 0 },
  ],
  [
    "Gateway API v1.4.0",
    () => [gatewayCrds("v1.3.0"), gatewayCrds("v1.4.0")],
    { breaking: 4, review: 6, witnesses: 4 },
  ],
  [
    "Kamaji",
    () => [2024, 2026].map((year) => [read(crdPath(`tenantcontrolplane-${year}`))]),
    { breaking: 7, review: 8, witnesses: 7 },
  ],
  [
    "DNSRecordSet",
    () => [2024, 2026].map((year) => [read(crdPath(`dnsrecordset-${year}`))]),
    { breaking: 0, review: 0, witnesses: 0 },
  ],
])("the release %s", async (_, sides, expected) => {
  const [olds, nows] = sides();
  const found = { breaking: 0, review: 0, witnesses: 0 };
  for (const old of olds) {
    const now = nows.find(({ metadata }) => metadata.name === old.metadata.name);
    expect(changesBetween(now, structuredClone(now))).toEqual([]);
    const changes = unsafe(changesBetween(old, now));
    for (const { severity } of changes) found[severity]++;
    found.witnesses += await expectWitnesses(cluster, old, now, changes);
  }
  expect(found).toEqual(expected);
});

const RULED = () =>
  [...gatewayCrds("v1.4.0"), read(crdPath("tenantcontrolplane-2026"))].map((crd) => withOneVersion(crd));

test("the estimated cost of each real rule is the API server's", async () => {
  const rules = RULED().flatMap(rulesIn);
  expect([await costDifferences(cluster, rules), rules.length > 100]).toEqual([[], true]);
});

test("a real rule that is added back gets a witness, at least five times in six", async () => {
  const cases = RULED().flatMap((now) =>
    nodesIn(now).flatMap(({ schema, field }, at) =>
      // These are copies of the rules of `spec.rules[*].filters`.
      (`${field}`.includes("backendRefs[*].filters") ? [] : (schema[CEL] ?? [])).map((_, index) => ({
        now,
        at,
        index,
      })),
    ),
  );
  const proven = await inParallel(
    cases,
    ({ now, at, index }) => {
      const old = structuredClone(now);
      nodesIn(old)[at].schema[CEL].splice(index, 1);
      return expectWitnesses(cluster, old, now, changesBetween(old, now));
    },
    WAITING,
  );
  const count = proven.filter(Boolean).length;
  console.log(`${count} of ${cases.length} rules got a witness`);
  expect(count / cases.length).toBeGreaterThanOrEqual(5 / 6);
}, 900_000);

describe("random changes to real CRDs", () => {
  const examples = readdirSync(join(UPSTREAM, "gateway-api/examples"), { recursive: true })
    .filter((file) => file.endsWith(".yaml"))
    .flatMap((file) =>
      parseAllDocuments(readText(UPSTREAM, "gateway-api/examples", file), { version: "1.1" }).map((one) =>
        one.toJS(),
      ),
    );
  const totals = { changes: 0, safe: 0, objects: 0, refusing: 0, witnesses: 0 };

  const judgeOf = (crd) => {
    const definition = definitionOf(crd);
    const schema = CrdSchema.of(definition, definition.versions[0], 34);
    return (object) => schema.prepare(object).errors;
  };

  /** The samples and variations of them that a CRD accepts. Nothing here uses the search for witnesses. */
  function validObjects(crd, random) {
    const { group, names, versions } = crd.spec;
    const { properties } = versions[0].schema.openAPIV3Schema;
    const specs = [...examples, ...samplesOf(names.kind)]
      .filter((one) => one?.kind === names.kind)
      .map(({ spec }) => spec);
    const seeds =
      specs.length > 0 ? specs : Array.from({ length: 50 }, () => random.valueFor(properties.spec));
    const varied = Array.from({ length: 3000 }, () => random.vary(random.pick(seeds), properties.spec));
    const errorsOf = judgeOf(crd);
    return [...new Set([...seeds, ...varied].map((spec) => JSON.stringify(spec)))]
      .map((spec) => ({
        apiVersion: `${group}/${versions[0].name}`,
        kind: names.kind,
        metadata: { name: "a" },
        spec: JSON.parse(spec),
      }))
      .filter((object) => errorsOf(object).length === 0);
  }

  /** Whether an object has a value at a field. */
  const reaches = (value, [step, ...rest]) =>
    step === undefined
      ? value !== undefined
      : (step.name === undefined ? Object.values(value ?? {}) : [value?.[step.name]]).some(
          (one) => one !== undefined && reaches(one, rest),
        );

  async function tryOut(old, now, field, objects) {
    if (!(await new Trial(cluster, now).wouldInstall())) return;
    const changes = changesBetween(old, now);
    const errorsOf = judgeOf(now);
    const near = objects.filter((object) => reaches(object, field.parent().segments));
    const errors = near.flatMap(errorsOf);
    const proven = await expectWitnesses(cluster, old, now, changes);
    const isRefusing = proven > 0 || errors.some(({ rule }) => rule !== "crd-unknown-field");
    if (isRefusing && proven === 0)
      console.log(`no witness: ${changes.map(({ message }) => `${field}: ${message}`)}`);
    totals.changes++;
    totals.refusing += Number(isRefusing);
    totals.witnesses += Number(proven > 0);
    if (unsafe(changes).length > 0) return;

    const title = `${field}: ${changes.map(({ message }) => message)}`;
    expect(errors.slice(0, 1), title).toEqual([]);
    const trial = await new Trial(cluster, now).install();
    const some = near.filter((object) => reaches(object, field.segments)).slice(-20);
    for (const { json } of await Promise.all(
      some.map((object) => trial.send(object, "?dryRun=All&fieldValidation=Strict")),
    ))
      expect(json.message, title).toBeUndefined();
    await trial.remove();
    totals.safe++;
    totals.objects += near.length;
  }

  test.each([
    ...["httproutes", "gateways", "backendtlspolicies"].map((name) => [
      name,
      join(UPSTREAM, `gateway-api/v1.4.0/gateway.networking.k8s.io_${name}.yaml`),
    ]),
    ...["dnsrecordset-2024", "cloudstackcluster"].map((name) => [name, crdPath(name)]),
  ])(
    "%s: what is called safe refuses no valid object, and each witness is real",
    async (name, path) => {
      const old = withOneVersion(read(path));
      const random = variationsFrom(SEED + name.length);
      const objects = validObjects(old, random);
      const reached = new Set(
        nodesIn(old).flatMap(({ field }) =>
          objects.some((one) => reaches(one, field.segments)) ? field.id : [],
        ),
      );
      const cases = Array.from({ length: MUTATIONS }, () =>
        mutated(old, random, ({ field }) => reached.has(field.id)),
      );
      await inParallel(cases, ({ crd, field }) => tryOut(old, crd, field, objects), WAITING);
    },
    3_600_000,
  );

  test("at least five in six of the real refusals got a witness", () => {
    console.log(JSON.stringify(totals));
    expect(Math.min(totals.safe, totals.refusing)).toBeGreaterThan(MUTATIONS);
    expect(totals.witnesses / totals.refusing).toBeGreaterThanOrEqual(5 / 6);
  });
});
