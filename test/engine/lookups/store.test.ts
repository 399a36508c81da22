import fc from "fast-check";
import { expect, test } from "vitest";
import { sourcesOf } from "../../../src/engine/lookups/source.js";
import { Store } from "../../../src/engine/lookups/store.js";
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

function sources(...conditions) {
  const rules = ({ spec }, { objects }) =>
    Object.fromEntries(conditions.map((make, at) => [`r${at}`, f.must(make(objects, spec.name), "m")]));
  return sourcesOf(new Registry([define({ name: z.string() }, rules, { scope: "Namespaced" })]).needs);
}

test("a store holds the fields that rules read, and a check of existence shares nothing with one of data", () => {
  const secret = {
    metadata: { labels: { a: "1", b: "2" }, annotations: { c: "3" } },
    type: "t",
    data: { user: "u", key: "k" },
  };
  const held = sources(
    (objects, name) => objects.named(SECRET, name).exists(),
    (objects, name) =>
      objects.named(SECRET, name).exists(({ metadata }) => f.entry(metadata.labels, "a").eq("1")),
    (objects, name) => objects.named(SECRET, name).exists(({ data }) => f.present(f.entry(data, "user"))),
  ).map((source) => [
    source.selected.isMetadataOnly,
    source.entryOf(secret, { namespace: "a", name: "s" }).fields,
  ]);
  expect(held).toEqual([
    [true, { metadata: { labels: { a: "1" } } }],
    [false, { data: { user: "u" } }],
  ]);
});

test("after any writes and deletes, an index finds what a search would", () => {
  const [source] = sources((objects, name) =>
    objects.withKey(SECRET, ({ data }) => f.eachEntry(data).value, name).exists(),
  );
  const [need] = source.needs;
  const pick = (...values) => fc.constantFrom(...values);
  const data = fc.option(fc.dictionary(pick("p", "q", "r"), pick("x", "y", "a x")));
  const change = fc.record({ namespace: pick("a", "b"), name: pick("s", "t", "u"), data });
  const agrees = (changes) => {
    const [store, model] = [new Store(source), new Map()];
    for (const one of changes) {
      model.set(`${one.namespace}/${one.name}`, one);
      if (one.data) store.put(one, one);
      else store.remove(one);
    }
    for (const value of ["x", "y", "a x"]) {
      const found = store.find({ need, namespace: "a", key: JSON.stringify([value]) });
      const expected = [...model.values()].filter(
        (one) => one.namespace === "a" && Object.values(one.data ?? {}).includes(value),
      );
      expect([...found].map(({ name }) => name).sort()).toEqual(expected.map(({ name }) => name).sort());
    }
  };
  fc.assert(fc.property(fc.array(change, { maxLength: 20 }), agrees), { seed: 12, numRuns: 300 });
});
