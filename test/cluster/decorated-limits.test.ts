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

const KEY =
  /^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const labels = { type: "object", maxProperties: 64, additionalProperties: text() };
const zLabels = z.record(z.string(), z.string());
const goodKeys = (map) => must(f.eachEntry(map).key.matches(KEY), "must be a name");
const zItems = z.array(z.object({ a: z.string(), b: z.string() }));

test.each([
  [
    "a duration with no maxLength",
    { d: text() },
    { d: z.string() },
    ({ spec }) => ({ one: must(f.duration(spec.d).atLeast("1h"), "must be 1h or more") }),
    [{ d: "2h" }, { d: "90d" }],
  ],
  [
    "strings that only an enum bounds",
    { l: array(object({ a: text({ enum: ["DER", "PEM"] }), b: text() }), { maxItems: 100 }) },
    { l: zItems },
    ({ spec }) => ({ one: f.unique(each(spec.l).a) }),
    [{ l: [{ a: "DER" }] }, { l: [{ a: "DER" }, { a: "DER" }] }],
  ],
  [
    "strings that the enum of a later rule bounds",
    { l: array(object({ a: text(), b: text() }), { maxItems: 100 }) },
    { l: zItems },
    ({ spec }) => ({ one: f.unique(each(spec.l).a), other: f.oneOf(each(spec.l).a, ["DER", "PEM"]) }),
    [{ l: [{ a: "DER" }] }, { l: [{ a: "DER" }, { a: "DER" }] }],
  ],
  [
    "the keys of maps whose values have no bound",
    { m: labels, in: object({ m: labels }) },
    { m: zLabels, in: z.object({ m: zLabels }) },
    ({ spec }) => ({ other: goodKeys(spec.m), one: goodKeys(spec.in.m) }),
    [{ in: { m: { a: "" } } }, { in: { m: { "-": "" } } }],
  ],
  [
    "required fields of a list with no bound",
    { l: array(object({ a: text(), b: text() })) },
    { l: zItems },
    ({ spec }) => ({ other: f.required(each(spec.l).a), one: f.required(each(spec.l).b) }),
    [{ l: [{ a: "a", b: "b" }] }, { l: [{ a: "a" }] }],
  ],
])("a rule goes in if the API server takes it: %s", async (_, properties, fields, rules, [good, bad]) => {
  const { notes } = await install(thingCrd(properties), fields, rules);
  expect(notes.filter((note) => !/is in the CRD$|needs Kubernetes 1.33/.test(note))).toEqual([]);
  expect([await refusal(good), await refusal(bad)]).toEqual([undefined, expect.stringContaining("[one]")]);
});

const pair = { a: text(), b: text() };
const zPair = { a: z.string(), b: z.string() };
const applied = (crd) =>
  cluster.must(["apply", "--server-side", "--force-conflicts", "-f", "-"], JSON.stringify(crd));

test("entries that come to the same CEL install by server-side apply, and each keeps its error", async () => {
  const rules = ({ spec }) => {
    const [a, b] = [f.present(spec.a), f.present(spec.b)];
    const exclusive = f.when(f.and(a, b), must(f.not(a), "not with b"), must(f.not(b), "not with a"));
    return { one: exclusive, other: exclusive };
  };
  const first = (await install(thingCrd(pair), zPair, rules)).crd;
  const theirs = { ...specOf(first)["x-kubernetes-validations"][0], message: "theirs" };
  await applied((await install(thingCrd(pair, { "x-kubernetes-validations": [theirs] }), zPair, rules)).crd);
  expect((await refusal({ a: "a", b: "b" })).match(/not with . \[\w+\]|theirs/g)).toHaveLength(5);
});

test("a rule that always holds installs", async () => {
  const { held } = await install(thingCrd(pair), zPair, ({ spec }) => ({
    one: must(f.or(f.present(spec.a), f.not(f.present(spec.a))), "is wrong"),
  }));
  expect([held, await refusal({})]).toEqual([["one"], undefined]);
});

const hostsCrd = ({ maxItems, maxLength }) => thingCrd({ hosts: array(text({ maxLength }), { maxItems }) });
const zHosts = { hosts: z.array(z.string()) };
const subdomain = ({ spec }) => ({ one: f.dnsSubdomain(each(spec.hosts)) });
const distinct = ({ spec }) => ({ one: f.unique(each(spec.hosts)) });
const boundsIn = (advice) =>
  Object.fromEntries(
    Array.from(advice.matchAll(/(\w+): (\d+) on/g), ([, key, bound]) => [key, Number(bound)]),
  );

test.each([
  [{}, subdomain, ["maxItems", "maxLength"]],
  [{ maxItems: 50 }, subdomain, ["maxLength"]],
  [{ maxLength: 63 }, subdomain, ["maxItems"]],
  [{ maxLength: 63 }, distinct, ["maxItems"]],
  [{ maxItems: 5000, maxLength: 63 }, distinct, ["maxItems"]],
])(
  "the bound that a rule needs is the largest that the API server takes: %#",
  async (given, rules, keywords) => {
    const advice = boundsIn((await install(hostsCrd(given), zHosts, rules)).notes[0].split(", or")[0]);
    expect(Object.keys(advice)).toEqual(keywords);
    const { crd, held } = await install(hostsCrd({ ...given, ...advice }), zHosts, rules);
    expect(held).toEqual(["one"]);

    const { hosts } = specOf(crd).properties;
    (keywords[0] === "maxItems" ? hosts : hosts.items)[keywords[0]]++;
    await expect(cluster.installCrd(crd)).rejects.toThrow("exceeds budget");
  },
);

test("a rule that installs, and may run out of budget on a full list, draws a warning with a safe bound", async () => {
  const full = (length) => ({ hosts: Array.from({ length }, (_, at) => `host-${at}`) });
  const { notes, held } = await install(hostsCrd({ maxItems: 700, maxLength: 10 }), zHosts, distinct);
  expect([held, await refusal(full(700))]).toEqual([["one"], expect.stringContaining("cost limit")]);
  const { maxItems } = boundsIn(/refused although it is valid; it is safe with .*/.exec(notes[0])[0]);
  const safe = await install(hostsCrd({ maxItems, maxLength: 10 }), zHosts, distinct);
  expect([safe.notes[0], await refusal(full(maxItems))]).toEqual([
    expect.stringMatching(/is in the CRD$/),
    undefined,
  ]);
});
