// Fields that print alike, such as spec["a.b"] and spec.a.b, are different fields on every surface.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as f from "../../src/index.js";
import { SEED } from "../support/arbitraries.js";
import { define, outcome, THING, thing } from "../support/things.js";

const { z, each, entry, must } = f;

const LONG = "k".repeat(400);
const names = fc.constantFrom(
  "a",
  "b",
  "a.b",
  "[*]",
  "a[b]",
  '"',
  "'",
  '","',
  "\\",
  "*",
  "",
  LONG,
  "constructor",
);
const step = fc.record({ type: fc.constantFrom("property", "property", "key", "each"), name: names });
const property = (name) => ({ type: "property", name });
const printed = ({ type, name }) => ({ property: `.${name}`, key: `[${name}]`, each: "[*]" })[type];

/** Two ways from `spec` to a list of strings, which print alike, or alike once a long name is cut short. */
const lookAlikes = fc
  .tuple(
    fc.array(step, { maxLength: 2 }),
    names,
    fc.array(step, { minLength: 1, maxLength: 2 }),
    fc.boolean(),
  )
  .map(([start, name, rest, isLong]) =>
    isLong
      ? ["1", "2"].map((end) => [property("top"), ...start, { type: "key", name: LONG + end }])
      : [
          [property("top"), ...start, property(name), ...rest],
          [property("top"), ...start, property(name + rest.map(printed).join(""))],
        ],
  );

/** Builds one value that holds all of the ways, with the help of a function for each type of step. */
function along(ways, make) {
  const [[first]] = ways.map(({ steps }) => steps);
  if (first === undefined) return make.leaf(ways[0].leaf);
  const below = (some) =>
    along(
      some.map(({ steps, leaf }) => ({ steps: steps.slice(1), leaf })),
      make,
    );
  if (first.type === "each") return make.each(below(ways));
  const members = ways.map(({ steps: [{ name }] }) => [
    name,
    below(ways.filter(({ steps }) => steps[0].name === name)),
  ]);
  return make[first.type](Object.fromEntries(members));
}

const SCHEMA = {
  leaf: () => z.array(z.string()),
  each: z.array,
  property: z.object,
  key: (members) => z.record(z.string(), Object.values(members)[0]),
};
const VALUE = { leaf: (value) => value, each: (item) => [item], property: (one) => one, key: (one) => one };

const follow = (spec, steps) =>
  steps.reduce(
    (field, { type, name }) =>
      type === "each" ? each(field) : type === "key" ? entry(field, name) : field[name],
    spec,
  );

const RULES = {
  each: (list) => must(each(list).eq("ok"), "m"),
  every: (list) =>
    must(
      list.orEmpty().every((one) => one.eq("ok")),
      "m",
    ),
  unique: (list) => f.unique(each(list)),
  required: (list) => f.required(list),
  parts: (list) => must(each(each(list).split(",")).eq("ok"), "m"),
  function: (list) =>
    f.rule({
      description: "d",
      reads: { item: each(list) },
      check: ({ item }, { at }) => (item === "ok" ? undefined : f.fieldError.invalid(at.item, item, "m")),
    }),
};

const list = fc.constantFrom(undefined, [], ["ok"], ["bad"], ["ok", "ok"], ["ok", "worse"], 7);
const lists = fc.tuple(list, list);
const ruleName = fc.constantFrom(...Object.keys(RULES));

test("two rules together give exactly the errors and warnings that each gives alone", () => {
  let denied = 0;
  const areApart = fc.property(
    lookAlikes,
    fc.tuple(ruleName, ruleName),
    lists,
    fc.option(lists),
    (ways, chosen, now, before) => {
      const filled = (leaves, make) =>
        along(
          ways.map((steps, at) => ({ steps, leaf: leaves[at] })),
          make,
        );
      const write = {
        object: thing(filled(now, VALUE)),
        old: before ? thing(filled(before, VALUE)) : undefined,
      };
      const validator = (ids) =>
        define(filled([], SCHEMA).shape, ({ spec }) =>
          Object.fromEntries(ids.map((at) => [`r${at}`, RULES[chosen[at]](follow(spec, ways[at]))])),
        );
      const found = (validators) => {
        const { errors, warnings } = f.judge(validators, write);
        return [...errors, ...warnings].map((one) => JSON.stringify(one));
      };
      const alone = [...found(validator([0])), ...found(validator([1]))].sort();
      if (alone.length > 0) denied++;
      expect(found(validator([0, 1])).sort()).toEqual(alone);
      expect(found([validator([0]), validator([1])]).sort()).toEqual(alone);
    },
  );
  fc.assert(areApart, { seed: SEED, numRuns: 300 });
  expect(denied).toBeGreaterThan(150);
});

describe('spec["a.b"] and spec.a.b', () => {
  const FIELDS = { "a.b": z.string(), a: z.object({ b: z.string() }) };
  const spec = (dotted, nested) => ({ "a.b": dotted, a: { b: nested } });
  const withRule = (rule, more) => define(FIELDS, ({ spec }) => ({ own: rule(spec["a.b"], spec.a.b) }), more);

  test("are both behind a violation", () => {
    const either = withRule((one, other) => must(f.or(one.eq("ok"), other.eq("ok")), "m"));
    expect(outcome(either, spec("x", "y"), spec("x", "y"))).toEqual(["warning: spec.a.b Invalid"]);
    expect(outcome(either, spec("z", "y"), spec("x", "y"))).toEqual(["spec.a.b Invalid"]);
    expect(outcome(either, spec("x", "z"), spec("x", "y"))).toEqual(["spec.a.b Invalid"]);
  });

  test("each get an error of their own from must(and(...))", () => {
    const both = withRule((one, other) => must(f.and(one.eq("ok"), other.eq("ok")), "m"));
    expect(outcome(both, spec("x", undefined))).toEqual(["spec.a.b Invalid", "spec.a.b Required"]);
  });

  test("may be filled in apart", () => {
    const fixed = withRule((one, other) => f.immutable([one, other], { mayFill: [[one]] }));
    expect(outcome(fixed, spec("x", undefined), spec())).toEqual([]);
    expect(outcome(fixed, spec(undefined, "x"), spec())).toEqual(["spec.a.b Forbidden"]);
  });

  test("have an index each", () => {
    const rules = ({ spec }) => ({
      dotted: f.uniqueInCluster(spec["a.b"]),
      nested: f.uniqueInCluster(spec.a.b),
    });
    const { errors } = f.judge(define(FIELDS, rules, { scope: "Cluster" }), {
      object: thing(spec("mine", "taken"), { name: "new" }),
      objects: [thing(spec("other", "taken"), { name: "stored" })],
    });
    expect(errors.map(({ rule }) => rule)).toEqual(["nested"]);
  });
});

test("a field that is called metadata.name is not the name that a connection holds", () => {
  const definition = {
    ...{ group: "", versions: ["v1"], kind: "Pod", resource: "pods" },
    schema: z.object({ "metadata.name": z.string() }),
    rules: (pod) => ({ own: f.onConnect("exec", must(pod["metadata.name"].eq("a"), "m")) }),
  };
  expect(() => f.defineValidator(definition)).toThrow("holds only the object's name and namespace");
});

test("a stored wrong type under one long key does not hide a new one under another", () => {
  const schema = z.object({ spec: z.object({ sizes: z.record(z.string(), z.int()) }) });
  const validators = ["1", "2"].map((end) =>
    f.defineValidator({
      ...THING,
      schema,
      rules: ({ spec }) => ({ [`r${end}`]: must(entry(spec.sizes, LONG + end).atMost(1), "m") }),
    }),
  );
  const sizes = (second) => ({ sizes: { [`${LONG}1`]: "stored", [`${LONG}2`]: second } });
  expect(f.judge(validators, { object: thing(sizes("99")), old: thing(sizes(1)) }).allowed).toBe(false);
});

test("two lists that differ only in a constant have a loop each", () => {
  const validator = define({ text: z.string() }, ({ spec }) => ({
    commas: must(each(spec.text.split(",")).notEq("bad"), "m"),
    colons: must(each(spec.text.split(":")).notEq("bad"), "m"),
  }));
  expect(f.judge(validator, { object: thing({ text: "a:bad" }) }).errors.map(({ rule }) => rule)).toEqual([
    "colons",
  ]);
});
