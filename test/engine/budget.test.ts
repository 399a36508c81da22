// A budget of no time at all is spent at the first look at the clock, so no test needs a stopwatch.
import { expect, test } from "vitest";
import { evaluate } from "../../src/engine/evaluate.js";
import { Registry } from "../../src/engine/registry/registry.js";
import * as f from "../../src/index.js";
import { Budget } from "../../src/rules/js/budget.js";
import { define, thing } from "../support/things.js";

const { z, must } = f;

const [kind] = new Registry([
  define({ text: z.string(), tags: z.array(z.string()), size: z.int() }, ({ spec }) => ({
    text: f.when(f.present(spec.text), must(spec.text.matches(/^a*$/), "m")),
    tags: must(f.each(spec.tags).eq("a"), "m"),
    small: must(spec.size.orElse(0).atMost(1), "m"),
  })),
]).kinds;

function judged(budget, spec, old) {
  const found = [];
  const write = { kind, version: "v1", object: thing(spec), old: old && thing(old) };
  const isComplete = evaluate(write, budget, ({ rule, outcome, denies }) =>
    found.push({ rule, outcome, denies }),
  );
  return { isComplete, found };
}

const failure = (rule, denies) => ({ rule, outcome: "error", denies });

test("an ordinary object never looks at the clock", () => {
  expect(judged(new Budget(0), { text: "a".repeat(100), tags: Array(100).fill("a") })).toEqual({
    isComplete: true,
    found: [],
  });
});

test.each([
  ["text", { text: "a".repeat(100_000) }],
  ["tags", { tags: Array(5000).fill("a") }],
])("a rule on long %s runs out of time, and a small rule after it still decides", (rule, spec) => {
  expect(judged(new Budget(0), { ...spec, size: 2 })).toEqual({
    isComplete: false,
    found: [failure(rule, true), { rule: "small", outcome: "denied", denies: true }],
  });
  expect(judged(new Budget(0), spec, spec).found).toEqual([failure(rule, false)]);
});

test("each rule stops at the budget's number of findings, but not while a new violation may follow", () => {
  const count = (spec, old) => judged(new Budget(Number.POSITIVE_INFINITY, 3), spec, old).found.length;
  const tags = Array(10).fill("b");
  expect([
    count({ tags, size: 2 }),
    count({ tags }, { tags }),
    count({ tags: [...tags, "c"] }, { tags }),
  ]).toEqual([4, 3, 11]);
});

test("an endless rule whose fields an update leaves alone takes no time from the rules that can deny it", () => {
  const validator = define(
    { numbers: z.array(z.int()), tags: z.array(z.string()) },
    ({ spec: { numbers, tags } }) => ({
      cubic: must(
        numbers.every((a) => numbers.every((b) => numbers.every((c) => a.plus(b).plus(c).atLeast(0)))),
        "m",
      ),
      tags: f.when(f.changed(tags), must(f.each(tags).eq("a"), "m")),
    }),
  );
  const numbers = [...Array(5000).keys()];
  const [object, old] = [{ numbers, tags: Array(200).fill("a") }, { numbers }].map((spec) => thing(spec));
  const found = [];
  evaluate({ kind: new Registry([validator]).kinds[0], version: "v1", object, old }, new Budget(500), (one) =>
    found.push(one),
  );
  expect(found).toMatchObject([failure("cubic", false)]);
});
