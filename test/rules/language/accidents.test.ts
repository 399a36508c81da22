// Rules that would allow what they were written to refuse.
import fc from "fast-check";
import { expect, test } from "vitest";
import * as f from "../../../src/index.js";
import { SEED, writesOf } from "../../support/arbitraries.js";
import { randomRules } from "../../support/random-rules.js";
import { define, outcome } from "../../support/things.js";
import { widgets, widgetValidator } from "../../support/widget.js";

const { z, and, each, isSet, must, not, old, or } = f;

const FIELDS = { hosts: z.array(z.string()), size: z.int(), on: z.boolean() };
const one = (rule) => define(FIELDS, ({ spec }, context) => ({ own: rule(spec, context) }));
const ours = ({ hosts }) => and(isSet(hosts), each(hosts).endsWith(".example.com"));
const ann = { username: "ann", groups: [] };

test.each([
  ["no field", () => ({})],
  ["the list", (s) => ({ field: s.hosts })],
  ["each item", (s) => ({ field: each(s.hosts) })],
  ["another field", (s) => ({ field: s.size })],
])("an empty list is refused when the error points at %s", (_, options) => {
  const validator = one((s) => must(ours(s), "m", options(s)));
  const counts = [[], undefined, ["a.example.com"], ["a"]].map(
    (hosts) => outcome(validator, { hosts }).length,
  );
  expect([counts, validator.notices]).toEqual([[1, 1, 0, 1], []]);
});

test.each([
  [(s) => not(or(not(isSet(s.hosts)), each(s.hosts).eq("*")))],
  [(s, { user }) => and(isSet(s.hosts), each(s.hosts).startsWith(user.username))],
  [(s, { user }) => and(user.username.eq("root"), each(s.hosts).notEq("*"))],
  [(s) => and(s.size.atLeast(old(s.size)), each(s.hosts).notEq("*"))],
])("%s refuses an update to an empty list", (condition) => {
  const validator = one((...args) => must(condition(...args), "m"));
  expect(outcome(validator, { hosts: [], size: 1 }, { hosts: ["ann"], size: 2 }, ann)).toHaveLength(1);
});

test("parts that fail at one place give one error", () => {
  const validator = one((s) => must(and(s.on, ours(s)), "m", { field: s.size }));
  expect(outcome(validator, { hosts: ["a", "b"], size: 1 })).toEqual(["spec.size Forbidden"]);
});

test("a rule about the requester alone runs on the items that it names", () => {
  const validator = one((s, { user }) => must(user.username.eq("root"), "m", { field: each(s.hosts) }));
  const errorsFor = (hosts) => outcome(validator, { hosts }, undefined, ann);
  expect([errorsFor([]), errorsFor(["a"])]).toEqual([[], ["spec.hosts[0] Forbidden"]]);
});

test("where an error points never changes a verdict", () => {
  const verdictOf = (validator, write) => {
    const { errors, warnings } = f.judge(validator, { ...write, user: ann });
    return [errors, warnings].map((found) => [...new Set(found.map(({ rule }) => rule))]);
  };
  let denials = 0;
  for (let seed = SEED; seed < SEED + Number(process.env.RULE_SETS ?? 4); seed++) {
    const [plain, pointing] = [0, 1].map((share) =>
      widgetValidator("Widget", randomRules(seed, 25, { hasSemver: true, pointing: share })),
    );
    for (const write of fc.sample(writesOf(widgets("Widget"), 12), { seed, numRuns: 25 })) {
      const verdict = verdictOf(plain, write);
      expect(verdictOf(pointing, write), `SEED=${seed} ${JSON.stringify(write)}`).toEqual(verdict);
      denials += verdict[0].length;
    }
  }
  expect(denials).toBeGreaterThan(250);
});

test.each([
  [
    (s) => must(and(s.size.atMost(10), s.size.atLeast(old(s.size))), "m"),
    "neither does spec.size.atMost(10)",
  ],
  [(s) => must(s.size.atLeast(old(s.size).orElse(0)), "m"), "write old(spec.size.orElse(0))"],
  [(s) => must(or(s.size.atMost(10), not(f.changed(s.size))), "m"), "Leave out not(changed(spec.size))"],
  [(s) => must(or(s.on, ours(s)), "m"), "isSet(spec.hosts) cannot refuse a list that has none"],
  [(s) => must(s.on, "m", { field: each(s.hosts) }), "cannot name or show spec.hosts[*]"],
  [(s) => must(s.on, f.text`${each(s.hosts)}`), "cannot name or show spec.hosts[*]"],
])("%s draws a warning at load", (rule, expected) => {
  expect(one(rule).notices).toEqual([expect.stringContaining(expected)]);
});

test.each([
  [(s) => must(s.size.atLeast(old(s.size.orElse(0))), "m")],
  [(s) => must(or(s.on, not(f.changed(s.size))), "m")],
  [(s) => must(not(ours(s)), "m")],
  [(s) => f.when(each(s.hosts).eq("*"), must(s.on, f.text`${each(s.hosts)}`, { field: each(s.hosts) }))],
])("%s draws none", (rule) => {
  expect(one(rule).notices).toEqual([]);
});
