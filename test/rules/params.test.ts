import { expect, test } from "vitest";
import * as f from "../../src/index.js";
import { override } from "../support/overrides.js";
import { thing } from "../support/things.js";

const { z } = f;
const define = (params, rules) =>
  f.defineValidator({
    group: "test.example",
    versions: ["v1"],
    kind: "Thing",
    resource: "things",
    schema: z.object({ spec: z.object({ size: z.string(), base: z.string(), tags: z.array(z.string()) }) }),
    params,
    rules,
  });
const sized = (max) =>
  define(z.object({ max }), ({ spec }, { params }) => ({
    size: f.must(f.not(f.quantity(spec.size).above(f.quantity(params.max))), "is too large"),
  }));
const judged = (validator, spec, params, old) =>
  f.judge(validator, {
    object: thing(spec),
    old: old && thing(old),
    overrides: params && [override("a", { params })],
  });

test.each([
  ["no default", () => sized(z.string()), "params.max needs default() or optional()"],
  [
    "a default that breaks its schema",
    () => sized(z.string().max(1).default("1Gi")),
    "the default of params.max",
  ],
  ["a default that does not parse", () => sized(z.string().default("1GB")), "must be a quantity"],
  ["catch()", () => sized(z.string().catch("1Gi")), "catch() would hide a bad value"],
  ["a type that rules cannot read", () => sized(z.date().optional()), "rules cannot read params.max"],
  ["no z.object", () => define({ max: z.string() }, () => ({})), "params must be a z.object"],
  [
    "a test of several",
    () => define(z.object({}).refine(Boolean), () => ({})),
    "overrides set each parameter apart",
  ],
  [
    "a misspelt name",
    () => define(z.object({}), ({ spec }, { params }) => ({ a: f.must(spec.size.eq(params.max), "m") })),
    "params has no field max",
  ],
  [
    "each() of one",
    () =>
      define(z.object({ all: z.array(z.string()).default([]) }), ({ spec }, { params }) => ({
        a: f.must(spec.tags.includes(f.each(params.all)), "m"),
      })),
    "params.all.every()",
  ],
  [
    "a pattern from the object",
    () => define(undefined, ({ spec }) => ({ a: f.must(spec.size.matches(spec.base), "m") })),
    "or a parameter",
  ],
])("params with %s fail at load", (_, load, message) => expect(load).toThrow(message));

test("a value that a rule could not parse is refused, and so does not turn the rule off", () => {
  const validator = sized(z.string().default("1Gi"));
  expect(
    [undefined, { max: "3Gi" }].map((params) => judged(validator, { size: "2Gi" }, params).allowed),
  ).toEqual([false, true]);
  expect(() => judged(validator, { size: "2Gi" }, { max: "3GB" })).toThrow(
    'spec.params.max: Invalid value: "3GB": must be a quantity',
  );
});

test("a misspelt key inside a parameter is refused", () => {
  const validator = define(
    z.object({ range: z.object({ min: z.int().optional() }).default({}) }),
    ({ spec }, { params }) => ({
      a: f.must(f.not(spec.size.size().below(params.range.min)), "is too short"),
    }),
  );
  expect(judged(validator, { size: "a" }, { range: { min: 2 } }).allowed).toBe(false);
  expect(() => judged(validator, {}, { range: { mim: 2 } })).toThrow(
    "spec.params.range.mim: Forbidden: unknown field; use min",
  );
});

test("a parameter can be a pattern, and a factor that multiplies exactly", () => {
  const validator = define(
    z.object({ form: z.string().default(""), factor: z.number().default(3) }),
    ({ spec }, { params }) => ({
      form: f.must(spec.size.matches(params.form), "has the wrong form"),
      ratio: f.must(f.quantity(spec.size).atMost(f.quantity(spec.base).times(params.factor)), "is too large"),
    }),
  );
  const broken = (size, params) =>
    judged(validator, { size, base: "0.7" }, params).errors.map(({ rule }) => rule);
  expect([broken("2.1"), broken("2101m"), broken("1050m", { factor: 1.5, form: "^\\d+$" })]).toEqual([
    [],
    ["ratio"],
    ["form"],
  ]);
  expect(() => broken("1", { form: "(?=a)" })).toThrow("must be a pattern in RE2's syntax");
});

test("a function can read a parameter, and a tightened one leaves stored objects editable", () => {
  const validator = define(z.object({ most: z.int().default(3) }), ({ spec }, { params }) => ({
    few: f.rule({
      description: "d",
      reads: { most: params.most, tags: spec.tags },
      check: ({ tags, most }, { at }) =>
        tags.length > most ? f.fieldError.tooMany(at.tags, tags.length, most) : undefined,
    }),
  }));
  const [stored, tight] = [{ tags: ["a", "b"] }, { most: 1 }];
  const verdicts = [
    [stored],
    [stored, tight],
    [{ ...stored, size: "1" }, tight, stored],
    [{ tags: ["a", "c"] }, tight, stored],
  ];
  expect(verdicts.map((args) => judged(validator, ...args).allowed)).toEqual([true, false, true, false]);
});
