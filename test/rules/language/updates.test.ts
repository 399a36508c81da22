import { describe, expect, test } from "vitest";
import * as f from "../../../src/index.js";
import { define, outcome, THING, thing } from "../../support/things.js";

const { z, each, must, not, old, present, when } = f;

const port = z.object({ port: z.int(), protocol: z.string(), name: z.string() });
const FIELDS = {
  tier: z.string(),
  revision: z.int(),
  limit: z.int(),
  other: z.string(),
  tags: z.array(z.string()),
  hostPath: z.object({}),
  template: z.object({ name: z.string() }),
  ports: f.keyedList(port, ["port", "protocol"]),
  groups: f.keyedList(
    z.object({ name: z.string(), limit: z.int(), allowed: z.array(z.int()), sizes: z.array(z.int()) }),
    "name",
  ),
};
const one = (rule) => define(FIELDS, ({ spec }, context) => ({ own: rule(spec, context) }));

function updates(title, rule, rows, user) {
  const validator = one(rule);
  describe(title, () => {
    test.each(rows)("%j to %j", (before, after, expected) =>
      expect(outcome(validator, after, before, user)).toEqual(expected),
    );
  });
}

updates("a state rule", (s) => must(s.tier.in(["gold"]), "m"), [
  [{ tier: "tin" }, { tier: "tin", other: "x" }, ["warning: spec.tier NotSupported"]],
  [{ tier: "tin" }, { tier: "lead" }, ["spec.tier NotSupported"]],
  // A Go controller drops an empty field when it removes its finalizer.
  [{ tier: "" }, {}, ["warning: spec.tier Required"]],
]);

updates("an object that must be absent", (s) => must(not(present(s.hostPath)), "m"), [
  [{}, { hostPath: {} }, ["spec.hostPath Forbidden"]],
  [
    { hostPath: { path: "/tmp" } },
    { hostPath: { path: "/tmp" }, other: "x" },
    ["warning: spec.hostPath Forbidden"],
  ],
  [{ hostPath: { path: "/tmp" } }, { hostPath: { path: "/" } }, ["spec.hostPath Forbidden"]],
]);

updates("a whole list", (s) => must(s.tags.size().atMost(1), "m"), [
  [{ tags: ["a", "b"] }, { tags: ["b", "a"] }, ["warning: spec.tags TooMany"]],
  [{ tags: ["a", "b"] }, { tags: ["a", "c"] }, ["spec.tags TooMany"]],
]);

updates("a rule about a change", (s) => must(s.revision.above(old(s.revision)), "m"), [
  [undefined, { revision: 1 }, []],
  [{ revision: 1 }, { revision: 1, other: "x" }, []],
  [{ revision: 1 }, { revision: 0 }, ["spec.revision Forbidden"]],
  [{ revision: 1 }, {}, ["spec.revision Forbidden"]],
]);

const [tcp, udp] = ["TCP", "UDP"].map((protocol) => (name) => ({ port: 53, protocol, name }));

updates("items paired by two keys", (s) => must(not(f.changed(each(s.ports).name)), "m"), [
  [{ ports: [tcp("a"), udp("b")] }, { ports: [udp("b"), tcp("a")] }, []],
  [{ ports: [tcp("a")] }, { ports: [udp("b"), tcp("c")] }, ["spec.ports[1].name Forbidden"]],
  [{ ports: [tcp("a"), tcp("b")] }, { ports: [tcp("b")] }, []],
  [{ ports: [tcp("a")] }, { ports: [{ ...tcp("b"), port: "53" }] }, ["spec.ports[0].port TypeInvalid"]],
]);

updates("a new item beside an old field", (s) => must(each(s.groups).limit.atMost(old(s.limit)), "m"), [
  [{ limit: 1 }, { limit: 9, groups: [{ name: "a", limit: 2 }] }, ["spec.groups[0].limit Forbidden"]],
]);

updates(
  "a rule about the requester",
  (s, { user }) => when(s.limit.above(20), must(user.groups.includes("platform"), "m")),
  [
    [undefined, { limit: 21 }, ["spec.limit Forbidden"]],
    [{ limit: 21 }, { limit: 21, other: "x" }, []],
    [{ limit: 21 }, { limit: 22 }, ["spec.limit Forbidden"]],
  ],
  { username: "u", groups: [] },
);

updates("frozen", (s) => f.frozen(s.template), [
  [
    { template: { name: "a", deep: { a: 1, b: [2] } } },
    { template: { deep: { b: [2], a: 1 }, name: "a" } },
    [],
  ],
  [
    { template: { name: "a", deep: { a: 1 } } },
    { template: { name: "a", deep: { a: 2 } } },
    ["spec.template Forbidden"],
  ],
  [{}, { template: {} }, ["spec.template Forbidden"]],
]);

updates("append-only", (s) => f.appendOnly(s.tags), [
  [{}, { tags: ["a"] }, []],
  [{ tags: ["a"] }, { tags: ["a", "b"] }, []],
  [{ tags: ["a"] }, { tags: ["b", "a"] }, ["spec.tags Forbidden"]],
  [{ tags: ["a"] }, {}, ["spec.tags Forbidden"]],
]);

updates(
  "stored duplicates that a condition brings into force",
  (s) => when(s.tier.eq("gold"), f.unique(each(s.tags))),
  [
    [{ tags: ["a", "a"] }, { tier: "gold", tags: ["a", "a"] }, ["spec.tags[1] Duplicate"]],
    [
      { tier: "gold", tags: ["a", "a"] },
      { tier: "gold", tags: ["b", "a", "a"] },
      ["warning: spec.tags[2] Duplicate"],
    ],
  ],
);

describe("what is read of an outer item is read anew for the next one", () => {
  const groups = (...allowed) => ({
    groups: allowed.map((list, at) => ({ name: `g${at}`, allowed: list, sizes: [1] })),
  });
  const many = (first) => [first, ...Array(20).fill(0)];
  const RULES = {
    expression: (group) => must(each(group.sizes).in(group.allowed), "m", { reason: "Invalid" }),
    function: (group) =>
      f.rule({
        description: "d",
        reads: { size: each(group.sizes), allowed: group.allowed },
        check: ({ size, allowed }, { at }) =>
          allowed.includes(size) ? undefined : f.fieldError.invalid(at.size, size, "m"),
      }),
  };

  test.each(Object.entries(RULES))("by a rule written as %s, and by its ratchet", (_, rule) => {
    const validator = one((s) => rule(each(s.groups)));
    expect(outcome(validator, groups(many(1), many(2)))).toEqual(["spec.groups[1].sizes[0] Invalid"]);
    expect(outcome(validator, groups(many(2), many(4)), groups(many(2), many(3)))).toEqual([
      "spec.groups[1].sizes[0] Invalid",
      "warning: spec.groups[0].sizes[0] Invalid",
    ]);
  });
});

test("a function's stored violation does not forgive one with another reason", () => {
  const validator = one((s) =>
    f.rule({
      description: "d",
      reads: { tags: s.tags },
      check: ({ tags }, { at }) =>
        tags[0] === "a" ? f.fieldError.forbidden(at.tags, "m") : f.fieldError.invalid(at.tags, tags, "m"),
    }),
  );
  expect(outcome(validator, { tags: ["b", "a"] }, { tags: ["a", "b"] })).toEqual(["spec.tags Invalid"]);
});

test("a function that reads metadata whole does not hold a finalizer", () => {
  const validator = f.defineValidator({
    ...THING,
    schema: z.object({}),
    rules: ({ metadata }) => ({
      own: f.rule({
        description: "d",
        reads: { metadata },
        check: (_, { at }) => f.fieldError.forbidden(at.metadata, "m"),
      }),
    }),
  });
  const write = {
    old: thing({}, { name: "a", finalizers: ["a/b"], generation: 1 }),
    object: thing({}, { name: "a", generation: 2 }),
  };
  expect(f.judge(validator, write).allowed).toBe(true);
});

test("among many old items of one key, an identical one is always found", () => {
  const ports = Array.from({ length: 40 }, (_, at) => tcp(`${at}`));
  expect(
    outcome(
      one((s) => f.immutable(each(s.ports).name)),
      { ports: ports.toReversed() },
      { ports },
    ),
  ).toEqual([]);
});

test("two callbacks that read a list of the same name each compare their own", () => {
  const items = z.array(z.object({ tags: z.array(z.string()) }));
  const validator = define({ a: items, b: items }, ({ spec }) => ({
    first: must(
      spec.a.every((one) => f.isSet(one.tags)),
      "m",
    ),
    second: must(
      spec.b.every((one) => f.isSet(one.tags)),
      "m",
    ),
  }));
  const [old, object] = ["x", "y"].map((tag) => ({
    spec: { a: [{}, { tags: [tag] }], b: [{}, { tags: [tag] }] },
  }));
  expect(f.judge(validator, { object, old }).errors.map(({ rule }) => rule)).toEqual(["first", "second"]);
});

test("a value is not forgiven because the stored object had it in the place of its parent", () => {
  const validator = define({ size: z.int() }, ({ spec }) => ({ small: must(spec.size.atMost(1), "m") }));
  expect(outcome(validator, { size: 2 }, 2)).toEqual(["spec.size Invalid"]);
});

test("a function's own unchanged() is asked even when its fields are untouched", () => {
  const validator = define({ size: z.int() }, ({ spec }) => ({
    never: f.rule({
      description: "d",
      reads: { size: spec.size },
      check: (_, { at }) => f.fieldError.forbidden(at.size, "no"),
      unchanged: () => () => false,
    }),
  }));
  expect(outcome(validator, { size: 2 }, { size: 2 })).toEqual(["spec.size Forbidden"]);
});

test("a wrong type inside an object is reported when a rule reads all of the object, and not when it tests its presence", () => {
  const withRule = (rule) =>
    define({ tls: z.object({ port: z.int() }) }, ({ spec }) => ({ own: rule(spec.tls) }));
  const [now, before] = [{ tls: { port: "443" } }, { tls: { port: 443 } }];
  expect(
    outcome(
      withRule((tls) => f.immutable(tls, { declaredOnly: true })),
      now,
      before,
    ),
  ).toEqual(["spec.tls.port TypeInvalid"]);
  expect(outcome(withRule(f.required), now, before)).toEqual([]);
});

test("in() takes more constants than a call takes arguments", () => {
  const names = Array.from({ length: 150_000 }, (_, at) => `name-${at}`);
  const validator = define({ name: z.string() }, ({ spec }) => ({ own: must(spec.name.in(names), "m") }));
  expect(["name-149999", "other"].map((name) => outcome(validator, { name }))).toEqual([
    [],
    ["spec.name NotSupported"],
  ]);
});

describe("frozen with exceptions", () => {
  const pods = f.z.array(f.z.object({ image: f.z.string() }));
  const validator = define({ size: f.z.int(), inner: f.z.object({ free: f.z.int() }), pods }, ({ spec }) => ({
    own: f.frozen(spec, { except: [spec.size, spec.inner.free, f.each(spec.pods).image] }),
  }));
  const stored = { size: 1, pods: [{ image: "a", name: "a" }], later: 1 };
  const errorsAfter = (change) =>
    f
      .judge(validator, { object: thing({ ...stored, ...change }), old: thing(stored) })
      .errors.map(({ message }) => message);

  test.each([[{ size: undefined }], [{ inner: { free: 1 } }], [{ pods: [{ image: "b", name: "a" }] }]])(
    "allows %j",
    (change) => {
      expect(errorsAfter(change)).toEqual([]);
    },
  );

  test.each([
    [{ later: 2 }, "spec.later"],
    [{ newer: 1 }, "spec.newer"],
    [{ inner: { other: 1 } }, "spec.inner.other"],
    [{ pods: [{ image: "a" }] }, "spec.pods[0].name"],
    [{ pods: [] }, "spec.pods"],
  ])("refuses %j", (change, path) => {
    expect(errorsAfter(change)).toEqual([
      `Forbidden: cannot be changed, except in spec.size, spec.inner.free, spec.pods[*].image; put back ${path}`,
    ]);
  });
});
