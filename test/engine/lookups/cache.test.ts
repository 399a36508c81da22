import fc from "fast-check";
import { expect, test } from "vitest";
import { Cache } from "../../../src/engine/lookups/cache.js";
import { planCaches } from "../../../src/engine/lookups/cache-plan.js";
import { Registry } from "../../../src/engine/registry/registry.js";
import * as f from "../../../src/index.js";
import { define } from "../../support/things.js";

const { z } = f;

const SECRET = {
  group: "",
  versions: ["v1"],
  kind: "Secret",
  resource: "secrets",
  schema: z.object({ type: z.string(), data: z.record(z.string(), z.string()) }),
};

function plans(...conditions) {
  const rules = ({ spec }, { objects }) =>
    Object.fromEntries(conditions.map((make, at) => [`r${at}`, f.must(make(objects, spec.name), "m")]));
  return planCaches(new Registry([define({ name: z.string() }, rules, { scope: "Namespaced" })]).lookups);
}

test("a cache holds the fields that rules read, and a check of existence shares nothing with one of data", () => {
  const secret = {
    metadata: { labels: { a: "1", b: "2" }, annotations: { c: "3" } },
    type: "t",
    data: { user: "u", key: "k" },
  };
  const held = plans(
    (objects, name) => objects.named(SECRET, name).exists(),
    (objects, name) =>
      objects.named(SECRET, name).exists(({ metadata }) => f.entry(metadata.labels, "a").eq("1")),
    (objects, name) => objects.named(SECRET, name).exists(({ data }) => f.present(f.entry(data, "user"))),
  ).map((plan) => [
    plan.target.isMetadataOnly,
    plan.cachedFormOf(secret, { namespace: "a", name: "s" }).fields,
  ]);
  expect(held).toEqual([
    [true, { metadata: { labels: { a: "1" } } }],
    [false, { data: { user: "u" } }],
  ]);
});

test("after any writes and deletes, an index finds what a search would", () => {
  const [plan] = plans((objects, name) =>
    objects.withKey(SECRET, ({ data }) => f.eachEntry(data).value, name).exists(),
  );
  const [lookup] = plan.lookups;
  const pick = (...values) => fc.constantFrom(...values);
  const data = fc.option(fc.dictionary(pick("p", "q", "r"), pick("x", "y", "a x")));
  const change = fc.record({ namespace: pick("a", "b"), name: pick("s", "t", "u"), data });
  const agrees = (changes) => {
    const [cache, model] = [new Cache(plan), new Map()];
    for (const one of changes) {
      model.set(`${one.namespace}/${one.name}`, one);
      if (one.data) cache.put(one, one);
      else cache.remove(one);
    }
    for (const value of ["x", "y", "a x"]) {
      const found = cache.find({ lookup, namespace: "a", key: JSON.stringify([value]) });
      const expected = [...model.values()].filter(
        (one) => one.namespace === "a" && Object.values(one.data ?? {}).includes(value),
      );
      expect([...found].map(({ name }) => name).sort()).toEqual(expected.map(({ name }) => name).sort());
    }
  };
  fc.assert(fc.property(fc.array(change, { maxLength: 20 }), agrees), { seed: 12, numRuns: 300 });
});
