import { afterAll, beforeAll, expect, test } from "vitest";
import { SEED } from "../support/arbitraries.js";
import { array, crdOf, object, text } from "../support/crds.js";
import { FORMAT_SAMPLES } from "../support/format-samples.js";
import { variationsFrom } from "../support/variations.js";
import { startCluster } from "./support/cluster.js";
import { agreementOn, installOver } from "./support/schema-agreement.js";

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

const integer = (more) => ({ type: "integer", ...more });
const number = (more) => ({ type: "number", ...more });
const map = (additionalProperties, more) => ({ type: "object", additionalProperties, ...more });
const keyed = (keys) => ({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys });
const SET = { "x-kubernetes-list-type": "set" };
const OPEN = { "x-kubernetes-preserve-unknown-fields": true };
const EMBEDDED = { "x-kubernetes-embedded-resource": true };
const INT_OR_STRING = { "x-kubernetes-int-or-string": true };
const PAIR = { a: text(), b: integer() };
const BRANCHES = [
  { required: ["a"], properties: { a: { minLength: 2 } } },
  { required: ["b"], properties: { b: { maximum: 2 } } },
];

const FIELDS = {
  lengths: text({ minLength: 2, maxLength: 3, pattern: "(?i)^[[:alpha:]\\p{So}]+\\z" }),
  date: text({ format: "date-time", nullable: true }),
  unchecked: object({
    a: text({ format: "int32" }),
    b: text({ format: "password" }),
    c: text({ format: "x" }),
  }),
  sizes: object({
    a: integer({ format: "int32" }),
    b: number({ format: "float" }),
    c: integer({ format: "byte" }),
  }),
  bounded: array(integer({ minimum: 1, exclusiveMinimum: true, maximum: 65, multipleOf: 3 })),
  fractions: array(number({ minimum: 0.5, maximum: 2.5, exclusiveMaximum: true })),
  multiples: object({ a: number({ multipleOf: 0.1 }), b: number({ multipleOf: 1.5 }) }),
  choices: object({
    a: text({ enum: ["a", null], nullable: true }),
    b: number({ enum: [1, 0.5] }),
    c: { ...OPEN, enum: [{ a: { b: 1 } }, ["x"], true] },
    d: { ...INT_OR_STRING, enum: ["A", 2] },
  }),
  port: { ...INT_OR_STRING, anyOf: [{ type: "integer" }, { type: "string" }], pattern: "%$", maximum: 80 },
  counted: array(text({ default: "a" }), { minItems: 1, maxItems: 2 }),
  entries: map(text({ maxLength: 2 }), { minProperties: 1, maxProperties: 2 }),
  sized: object(PAIR, { minProperties: 2, required: ["a"] }),
  defaulted: map(
    object({ a: text({ default: "a" }), b: text({ default: "b", nullable: true }) }, { default: {} }),
  ),
  anyEntries: map(true),
  noEntries: map(false),
  oddNames: object(
    { ["__proto__"]: integer({ default: 1 }), constructor: text() },
    { required: ["constructor"] },
  ),
  set: array(integer({ maximum: 2 }), SET),
  objectSets: map(array(object(PAIR, { "x-kubernetes-map-type": "atomic" }), SET)),
  byName: array(object({ a: text(), b: integer({ maximum: 1 }) }, { required: ["a"] }), {
    ...keyed(["a"]),
    maxItems: 2,
  }),
  byPair: array(
    object({ a: text({ minLength: 2 }), b: integer({ default: 1 }), c: text() }, { required: ["a"] }),
    keyed(["b", "a"]),
  ),
  open: object({ closed: object(PAIR), b: integer() }, { ...OPEN, required: ["b"] }),
  openList: array(object({ closed: object(PAIR) }), OPEN),
  embedded: object({ spec: object(PAIR) }, EMBEDDED),
  openEmbedded: array({ type: "object", ...EMBEDDED, ...OPEN }),
  anyOf: object(PAIR, { anyOf: BRANCHES, nullable: true }),
  oneOf: object(PAIR, { oneOf: BRANCHES }),
  allOf: object(PAIR, { allOf: BRANCHES, required: ["a"] }),
  not: object(PAIR, { not: { required: ["a", "b"] } }),
  nested: array(text({ oneOf: [{ format: "cidr" }, { anyOf: [{ maxLength: 1 }, { pattern: "^a" }] }] })),
};

const resource = (kind, name, spec) => ({
  apiVersion: "test.example/v1",
  kind,
  metadata: { name, namespace: "default" },
  spec,
});

test("every keyword is applied as the API server applies it, on create and on update", async () => {
  const schema = object({ spec: object(FIELDS), status: object({ a: text({ default: "a" }) }) });
  const crd = crdOf("Keyword", schema);
  const { below, pick, valueFor, vary } = variationsFrom(SEED);
  const names = Object.keys(FIELDS);
  const sample = (name, field) => {
    const fields = [field, pick(names)].map((one) => [one, valueFor(FIELDS[one])]);
    return vary(resource("Keyword", name, Object.fromEntries(fields)), schema, below(3));
  };
  const stored = await installOver(
    cluster,
    crd,
    [...names, ...names, ...names].map((field, at) => sample(`old-${at}`, field)),
  );
  const writes = Array.from({ length: 1500 }, (_, at) => {
    if (at % 2) return { object: sample("new", pick(names)) };
    const old = pick(stored);
    return {
      object: vary({ ...old, metadata: { name: old.metadata.name, namespace: "default" } }, schema),
      old,
    };
  });

  const { differences, outcomes } = await agreementOn(cluster, crd.spec.versions[0])(writes);
  expect(differences.slice(0, 3)).toEqual([]);
  expect(Object.keys(outcomes).sort()).toEqual([
    "accepted",
    "crd-list-key",
    "crd-metadata",
    "crd-schema",
    "crd-unknown-field",
    "forgiven",
  ]);
});

test("every format accepts the texts that the API server accepts", async () => {
  const formats = Object.keys(FORMAT_SAMPLES);
  const lists = formats.map((format) => [format, array(text({ format }))]);
  const crd = crdOf("Format", object({ spec: object(Object.fromEntries(lists)) }));
  await cluster.installCrd(crd);

  const { below, pick } = variationsFrom(SEED);
  const misspelt = (sample) => {
    const at = below(sample.length + 1);
    return sample.slice(0, at) + pick(["", ...'019afzT .:-/%@+_<"é']) + sample.slice(at + below(2));
  };
  const writes = formats.flatMap((format) => {
    const samples = FORMAT_SAMPLES[format];
    const batches = Array.from({ length: 5 }, () =>
      Array.from({ length: 40 }, () => misspelt(pick(samples))),
    );
    return [["", ...samples], ...batches].map((texts) => ({
      object: resource("Format", "a", { [format]: texts }),
    }));
  });

  const { differences, outcomes } = await agreementOn(cluster, crd.spec.versions[0])(writes);
  expect(differences.slice(0, 3)).toEqual([]);
  expect(outcomes["crd-schema"]).toBeGreaterThan(formats.length);
});
