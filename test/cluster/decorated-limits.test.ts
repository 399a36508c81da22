// CRDs on which a careless decoration is refused by the API server, or refuses too much or too little.
import { afterAll, beforeAll, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import * as f from "../../src/index.js";
import { array, crdOf, object, specOf, text } from "../support/crds.js";
import { define, thing } from "../support/things.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { decorated } from "./support/crd-agreement.js";

const { z, each, must, old } = f;
const INTEGER = { type: "integer" };

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

const thingCrd = (properties, more) => crdOf("Thing", object({ spec: object(properties, more) }));
const named = (spec, metadata) => thing(spec, { name: "a", ...metadata });
const refusal = async (spec) => (await cluster.create(named(spec), { dryRun: true })).json.message;

/** Fails if the API server refuses the result. */
async function install(plain, fields, rules) {
  const result = decorated(plain, new Registry([define(fields, rules)]).kinds[0]);
  await cluster.installCrd(result.crd);
  return result;
}

test("a revision that must rise does not hold a finalizer, as an expression or as a function", async () => {
  const { held } = await install(
    thingCrd({ revision: INTEGER, other: text() }),
    { revision: z.int() },
    ({ spec }) => ({
      rises: must(spec.revision.above(old(spec.revision)), "must rise"),
      written: f.transitionRule({
        description: "must rise",
        reads: { revision: spec.revision },
        check: ({ revision = 0 }, context) =>
          revision > (context.old.revision ?? 0)
            ? undefined
            : f.fieldError.forbidden(context.at.revision, "must rise"),
        cel: (now, before) => `${now.revision} > ${before.revision}`,
      }),
    }),
  );
  const stored = succeeded(await cluster.create(named({ revision: 2 }, { finalizers: ["example.com/a"] })));
  expect(held).toEqual(["rises", "written"]);
  expect((await cluster.patch(stored, { spec: { revision: 1 } })).json.message).toMatch(
    /\[rises\].*\[written\]/,
  );
  expect((await cluster.patch(stored, { spec: { other: "x" } })).status).toBe(200);
  expect((await cluster.patch(stored, { metadata: { finalizers: null } })).status).toBe(200);
});

test("a stored violation does not block a change to another field of spec", async () => {
  const plain = thingCrd({ size: INTEGER, other: text() });
  await cluster.installCrd(plain);
  const stored = succeeded(await cluster.create(named({ size: 9 })));
  const validator = define({ size: z.int() }, ({ spec }) => ({
    small: must(spec.size.atMost(5), "is too large"),
  }));
  await cluster.must(
    ["apply", "--server-side", "--force-conflicts", "-f", "-"],
    JSON.stringify(decorated(plain, new Registry([validator]).kinds[0]).crd),
  );
  await cluster.untilRefused(thing({ size: 9 }, { name: "b" }), "small");
  expect((await cluster.patch(stored, { spec: { other: "x" } })).status).toBe(200);
  expect((await cluster.patch(stored, { spec: { size: 8 } })).status).toBe(422);
  expect(await refusal(undefined)).toContain("[small]");
});

test("a bounded list of objects can be immutable", async () => {
  const items = array(object({ name: text({ maxLength: 63 }), size: INTEGER }), { maxItems: 20 });
  const { held } = await install(
    thingCrd({ items }),
    { items: z.array(z.object({ name: z.string(), size: z.int() })) },
    ({ spec }) => ({
      fixed: f.immutable(spec.items),
    }),
  );
  const stored = succeeded(await cluster.create(named({ items: [{ name: "a", size: 1 }] })));
  expect(held).toEqual(["fixed"]);
  expect((await cluster.patch(stored, { spec: { items: [{ name: "a", size: 2 }] } })).json.message).toContain(
    "[fixed]",
  );
});

const LISTS = Array.from({ length: 16 }, (_, at) => `list${at}`);
const ofEachList = (value) => Object.fromEntries(LISTS.map((name) => [name, value(name)]));
const longList = (more) => array(text({ maxLength: 20_000, ...more }), { maxItems: 64 });
const subdomains = ({ spec }) => ofEachList((name) => f.dnsSubdomain(each(spec[name])));

test("rules that pass the total budget together go in while they fit", async () => {
  const { held, notes } = await install(
    thingCrd(ofEachList(() => longList())),
    ofEachList(() => z.array(z.string())),
    subdomains,
  );
  expect(held).toEqual(LISTS.slice(0, 11));
  expect(notes).toContainEqual(
    expect.stringContaining("list15 stays out: the CRD's other rules have used up its cost budget"),
  );
});

test("the CRD's own rules count towards that budget", async () => {
  const own = { "x-kubernetes-validations": [{ rule: `self.matches("^${"a?".repeat(29)}.*$")` }] };
  const plain = thingCrd(ofEachList((name) => longList(LISTS.indexOf(name) < 8 ? own : {})));
  expect(
    (
      await install(
        plain,
        ofEachList(() => z.array(z.string())),
        subdomains,
      )
    ).held,
  ).toEqual(LISTS.slice(0, 3));
});

test.each([
  [
    "of spec",
    thingCrd(
      { tier: text(), ranges: array(text({ maxLength: 49 }), { maxItems: 8 }) },
      { default: { tier: "tin", ranges: ["x"] } },
    ),
  ],
  [
    "of a field",
    thingCrd({
      tier: text({ default: "tin" }),
      ranges: array(text({ maxLength: 49 }), { maxItems: 8, default: ["x"] }),
    }),
  ],
])("a default %s that breaks a rule is refused in an object, as the webhook refuses it", async (_, plain) => {
  const { held } = await install(plain, { tier: z.string(), ranges: z.array(z.string()) }, ({ spec }) => ({
    tier: f.oneOf(spec.tier, ["gold"]),
    ranges: f.cidr(each(spec.ranges)),
  }));
  expect(held).toEqual(["tier", "ranges"]);
  expect(await refusal(specOf(plain).default ? undefined : {})).toMatch(
    /\[tier\].*\[ranges\]|\[ranges\].*\[tier\]/,
  );
  expect(await refusal({ tier: "gold", ranges: ["10.0.0.0/8"] })).toBeUndefined();
});

test("a null item is judged as the engine judges it", async () => {
  const nullable = (item) => array({ ...item, nullable: true }, { maxItems: 8 });
  const plain = thingCrd({
    ranges: nullable(text({ maxLength: 49 })),
    items: nullable(object({ name: text() })),
    tier: text({ nullable: true }),
  });
  const fields = {
    ranges: z.array(z.string()),
    items: z.array(z.object({ name: z.string() })),
    tier: z.string(),
  };
  await install(plain, fields, ({ spec }) => ({
    ranges: f.cidr(each(spec.ranges)),
    named: f.required(each(spec.items).name),
    tier: f.oneOf(spec.tier, ["gold"]),
  }));
  expect(await refusal({ ranges: [null] })).toContain("[ranges]");
  expect(await refusal({ items: [null] })).toContain("[named]");
  expect(await refusal({ tier: null })).toBeUndefined();
});

test("a rule can read the object's name", async () => {
  await install(thingCrd({}), {}, ({ metadata }) => ({
    name: must(metadata.name.startsWith("team-"), "must start with team-"),
  }));
  expect(await refusal({})).toContain("metadata.name: must start with team- [name]");
});
