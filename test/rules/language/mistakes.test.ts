// What plain JavaScript lets an author write. TypeScript refuses most of it sooner: see test/types.
import { expect, test } from "vitest";
import * as f from "../../../src/index.js";
import { validatorsModule } from "../../support/files.js";
import { fieldgate } from "../../support/processes.js";
import { define } from "../../support/things.js";

const { z, each, must, old, present } = f;

const FIELDS = {
  name: z.string(),
  replicas: z.int(),
  on: z.boolean(),
  off: z.boolean(),
  tags: z.array(z.string()),
  labels: z.record(z.string(), z.string()),
  template: z.object({ name: z.string() }),
  items: z.array(z.object({ name: z.string() })),
};
const one = (rule) =>
  define(FIELDS, ({ spec }, context) => ({ fine: f.required(spec.name), own: rule(spec, context) }));

test.each([
  [(s) => must(s.replicas.startsWith("a"), "m"), "spec.replicas is an integer, and has no startsWith"],
  [(s) => must(s.name.above(1), "m"), "spec.name is a string, and has no above"],
  [
    (s) => must(s.replicas.atMost("20"), "m"),
    'spec.replicas.atMost() takes an integer, and "20" is a string',
  ],
  [(s) => must(s.replicas.eq(s.name), "m"), "spec.name is a string"],
  [(s) => must(s.name.in(["a", 1]), "m"), "spec.name.in() takes a string, and 1 is an integer"],
  [(s) => must(s.name.in("a", "b"), "m"), "spec.name.in() was given more arguments"],
  [
    (s) => must(s.name.eq(), "m"),
    "spec.name.eq() takes a field such as spec.replicas, or an expression, not undefined",
  ],
  [(s) => must(s.tags.includes(1), "m"), "spec.tags.includes() takes a string"],
  [(s) => must(s.tags.length.above(1), "m"), "spec.tags is a list, and has no length"],
  [(s) => must(s.labels.team.eq("a"), "m"), 'write entry(spec.labels, "team")'],
  [(s) => must(s.template.nmae.eq("a"), "m"), "the schema has no field spec.template.nmae"],
  [
    (s) =>
      must(
        s.items.some((item) => item.name),
        "m",
      ),
    "spec.items.some() takes a boolean, and x.name is a string",
  ],
  [(s) => must(s.name, "m"), "must() takes a boolean, and spec.name is a string"],
  [(s) => must(!present(s.name), "m"), "must() was given false"],
  [(s) => must(present(s.name)), "needs a message"],
  [(s) => present(s.name), "wrap a condition in must()"],
  [(s) => must(present(s.name), "m", { reason: "Bad" }), 'no reason "Bad"'],
  [(s) => must(present(s.name), "m", { path: s.name }), 'must() has no option "path"'],
  [(s) => must(s.name.matches(/a(?=b)/), "m"), "spec.name.matches() takes a pattern in RE2's syntax"],
  [(s) => must(s.name.matches(/a/g), "m"), "its flags may be i, m, s and u"],
  [(s) => must(f.quantity(s.name).atMost("1K"), "m"), '"1K" is not a quantity'],
  [(s) => must(f.quantity(s.name).atMost(s.name), "m"), "takes a quantity, and spec.name is a string"],
  [
    (s) =>
      must(
        f
          .quantity(s.name)
          .times(1 / 3)
          .atMost(1),
        "m",
      ),
    "at most three decimal places",
  ],
  [
    (s) => must(f.duration(s.replicas).above("1h"), "m"),
    "duration() takes a string, and spec.replicas is an integer",
  ],
  [(s) => must(f.duration(s.name).above("90d"), "m"), '"90d" is not a duration'],
  [(s) => must(f.changed(each(s.items).name), "m"), "declare spec.items with keyedList()"],
  [
    (s) =>
      must(
        s.items.every((item) => item.name.eq(old(item.name))),
        "m",
      ),
    "old() cannot pair the item of a callback",
  ],
  [(s) => must(each(old(s.tags)).eq("a"), "m"), "use old(spec.tags).every()"],
  [(s) => must(each(s.tags).eq(each(s.items).name), "m"), "are in different lists"],
  [(s) => must(present(each(s.labels)), "m"), "use eachEntry()"],
  [(_, { user }) => must(user.groups.includes("a"), "m"), "a rule must read a field of the object"],
  [(s, { user }) => f.when(present(s.name), must(user.name.eq("a"), "m")), "the requester has no field name"],
  [(s) => f.cidr(s.replicas), "cidr() takes a string, and spec.replicas is an integer"],
  [(s) => f.oneOf(s.replicas, ["1"]), "oneOf(spec.replicas) takes an integer"],
  [(s) => f.onlyWhen(s.name, s.replicas, true), "onlyWhen(spec.replicas) takes an integer"],
  [(s) => f.immutable(s.name, { onec: s.name }), 'immutable() has no option "onec"'],
  [(s) => f.immutable(s.name, s.replicas), "takes several fields as one list"],
  [
    (s) => f.legacyField(s.tags, { replacedBy: s.items, as: "name", since: 1 }),
    'legacyField() has no option "since"',
  ],
  [
    (s) => f.rule({ description: "d", reads: { a: s.name }, check() {}, cell: () => "true" }),
    'rule() has no option "cell"',
  ],
  [
    (s) => f.frozen(s.template, { except: [s.name] }),
    "spec.name is in except, but not inside a frozen field",
  ],
  [(s) => f.frozen(s, { but: [s.name] }), 'frozen() has no option "but"'],
  [(s) => must(s.tags.at(0.5).eq("a"), "m"), "takes an integer, such as 0 or -1"],
  [(s) => must(s.replicas.modulo(0).eq(1), "m"), "takes an integer other than 0"],
  [(s) => must(s.name.replace("", "a").eq("a"), "m"), "cannot replace an empty text"],
  [(s) => must(f.same(s.tags, s.template), "m"), "same() takes a list, and spec.template is an object"],
  [(s) => must(f.selects(s.template, s.tags), "m"), "selects() takes a map"],
  [(s) => f.unique(s.name), "unique() takes the items of a list"],
  [(s) => f.warning(f.allOf("d", [f.required(s.nmae)])), "the schema has no field spec.nmae"],
])("%s fails at load, and names its rule", (rule, message) => {
  expect(() => one(rule)).toThrow(message);
  expect(() => one(rule)).toThrow(/^the validator of Thing.test.example: .* \(in the rule "own"\)$/);
});

test("JavaScript's comparisons fail at load, and name the field", () => {
  expect(() => one((s) => must(s.replicas < 5, "m"))).toThrow("spec.replicas has no value at load");
});

test.each([
  [
    (s) => must(present(s.name) && s.replicas.above(1), "m"),
    ["no rule uses the condition present(spec.name)"],
  ],
  [
    (s) => f.immutable(s.template),
    ["immutable(spec.template) compares only the fields that the schema declares"],
  ],
  [(s) => must(s.on && s.off, "m"), ["no rule uses the condition spec.on"]],
  [(s) => f.immutable(s.items), ["immutable(spec.items) compares only"]],
  [(s) => f.immutable([s.template, s.tags], { declaredOnly: true }), []],
  [
    (s) =>
      f.when(
        f.not(present(s.name)),
        must(
          s.tags.some((tag) => tag.eq("a")),
          "m",
        ),
      ),
    [],
  ],
])("%s gets the notices %j", (rule, expected) => {
  expect(one(rule).notices).toEqual(expected.map((text) => expect.stringContaining(text)));
});

test("a command prints a notice, and goes on", async () => {
  const module = validatorsModule(`export default f.defineValidator({
    group: "a.b", versions: ["v1"], kind: "A", resource: "as", schema: z.object({ spec: z.object({}) }),
    rules: ({ spec }) => ({ fixed: f.immutable(spec) }) });`);
  expect(await fieldgate(["rules", `--validators=${module}`])).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(
      /^warning: \S+: the validator of A.a.b: immutable\(spec\) .* \(in the rule "fixed"\)\n$/,
    ),
  });
});
