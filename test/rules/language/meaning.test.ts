import { expect, test } from "vitest";
import * as f from "../../../src/index.js";
import { define, outcome, thing } from "../../support/things.js";

const { z, and, each, eachEntry, entry, not, or, present, must, when } = f;

const FIELDS = {
  a: z.string(),
  b: z.string(),
  n: z.int(),
  on: z.boolean(),
  mixed: z.union([z.string(), z.int()]),
  list: z.array(z.string()),
  map: z.record(z.string(), z.string()),
  object: z.object({}),
  selector: f.labelSelector,
  items: z.array(z.object({ n: z.int(), list: z.array(z.string()) })),
};
const one = (rule) => define(FIELDS, ({ spec }, context) => ({ own: rule(spec, context) }));

test.each([
  // Presence and absence.
  [(s) => present(s.object), [{ object: {} }], [{}, { object: null }]],
  [(s) => and(present(s.a), present(s.list)), [{ a: "", list: [] }], [{ a: "" }]],
  [(s) => f.isSet(s.object), [{ object: { any: 1 } }], [{ object: {} }]],
  [(s) => s.a.notEq("x"), [{ a: "" }], [{}, { a: "x" }]],
  [(s) => not(s.a.eq("x")), [{}], [{ a: "x" }]],
  [(s) => s.a.eq(s.b), [{ a: "", b: "" }], [{}]],
  [(s) => s.on, [{ on: true }], [{}, { on: false }]],
  [(s) => s.a.orElse("x").eq("x"), [{}], [{ a: "" }]],
  [(s) => f.ifSet(s.a).orElse("x").eq("x"), [{}, { a: "" }], [{ a: "y" }]],
  [(s) => s.list.every((x) => x.eq("x")), [{ list: [] }], [{}]],
  [(s) => s.list.orEmpty().every((x) => x.eq("x")), [{}], [{ list: [null] }]],
  // Positions, sums and whole values.
  [(s) => s.list.at(-1).eq("x"), [{ list: ["y", "x"] }], [{}, { list: [] }, { list: ["x", "y"] }]],
  [
    (s) => s.items.at(1).list.at(0).eq("x"),
    [{ items: [{}, { list: ["x"] }] }],
    [{ items: [{ list: ["x"] }] }],
  ],
  [(s) => present(s.items.at(0).n), [{ items: [{ n: 0 }] }], [{ items: [{}] }, { items: [] }]],
  [
    (s) => s.list.sum((cpu) => f.quantity(cpu)).atMost("0.9"),
    [{ list: ["300m", "0.3", "300m"] }, { list: [] }, { list: ["1", "-100m"] }],
    [
      { list: ["300m", "0.3", "300m", "1n"] },
      { list: ["1K"] },
      { list: ["-1P"] },
      { list: ["1e999999999"] },
      {},
    ],
  ],
  [(s) => s.n.modulo(3).eq(-1), [{ n: -7 }], [{ n: 2 }, {}]],
  [(s) => present(s.n.modulo(s.n)), [{ n: 1 }], [{ n: 0 }, { n: 2 ** 60 }]],
  [
    (s) => f.same(s.object, s.items.at(0)),
    [{}, { object: { n: 1, x: [1] }, items: [{ x: [1], n: 1 }] }],
    [{ object: {} }, { object: { x: 1 }, items: [{}] }],
  ],
  [(s) => f.same(s.list, s.a.split(",")), [{ list: ["a", "b"], a: "a,b" }], [{ list: ["b", "a"], a: "a,b" }]],
  [
    (s) => f.selects(s.selector, s.map),
    [
      { selector: {} },
      { selector: { matchExpressions: [{ key: "a", operator: "NotIn", values: ["b"] }] } },
      { selector: { matchLabels: { a: "" } }, map: { a: "" } },
    ],
    [
      {},
      { selector: { matchLabels: { a: "" } } },
      { selector: { matchExpressions: [{ key: "a", operator: "Like" }] }, map: { a: "b" } },
    ],
  ],
  // Texts.
  [(s) => s.a.replace("a", "$&").eq("$&b$&"), [{ a: "aba" }], [{ a: "ab" }]],
  [
    (s) => s.a.withoutSuffix(s.b).byteSize().eq(4),
    [
      { a: "😀.", b: "." },
      { a: "😀", b: "" },
    ],
    [{ a: "😀.", b: "x" }],
  ],
  [
    (s) => f.url(s.a).host.eq("example.com"),
    [{ a: "https://evil:1@Example.COM:8/a@b" }],
    [
      { a: "https://example.com@evil" },
      { a: "https://evil#@example.com" },
      { a: "https://evil\\@example.com" },
      { a: "example.com" },
    ],
  ],
  [
    (s) => and(f.url(s.a).port.eq(8), f.url(s.a).path.eq("/a"), f.url(s.a).scheme.eq("h")),
    [{ a: "H://[::1]:8/a?b" }],
    [{ a: "h://a/a" }],
  ],
  [
    (s) =>
      and(f.imageReference(s.a).registry.eq("docker.io"), f.imageReference(s.a).repository.eq("library/web")),
    [
      "index.docker.io/web",
      "registry-1.docker.io/web:1",
      "DOCKER.IO/library/web",
      "registry.hub.docker.com:443/web",
    ].map((a) => ({ a })),
    [{ a: "docker.io.example.com/web" }, { a: "xdocker.io/web" }],
  ],
  [(s) => s.a.size().eq(1), [{ a: "😀" }], [{ a: "ab" }]],
  [(s) => s.a.lowerCase().eq("éa"), [{ a: "éA" }], [{ a: "ÉA" }]],
  [(s) => s.a.matches(/^.$/), [{ a: "\r" }, { a: "😀" }], [{ a: "\n" }]],
  [(s) => s.a.matches(/\s/), [{ a: " " }], [{ a: "\u00a0" }]],
  [(s) => s.a.matches(/^(a+)+$/), [{ a: "aa" }], [{ a: `${"a".repeat(100_000)}!` }]],
  [(s) => s.a.toInteger().atMost(7), [{ a: "-07" }], [{ a: "7.0" }, { a: "+7" }, { a: "" }]],
  [(s) => s.mixed.in([80, "web"]), [{ mixed: 80 }], [{ mixed: "80" }]],
  // Collections.
  [(s) => s.items.sum((x) => x.n).eq(3), [{ items: [{ n: 1 }, {}, { n: 2 }] }], [{ items: [] }]],
  [
    (s) => s.items.some((x) => x.list.includes(s.a)),
    [{ a: "x", items: [{}, { list: ["x"] }] }],
    [{ items: [{ list: ["x"] }] }],
  ],
  [
    (s) => s.list.every((x) => s.list.count((y) => y.eq(x)).eq(1)),
    [{ list: ["a", "b"] }],
    [{ list: ["a", "b", "a"] }],
  ],
  [(s) => entry(s.map, s.a).eq("v"), [{ a: "k", map: { k: "v" } }], [{ a: "constructor", map: {} }]],
  [
    (s) => s.n.atLeast(s.items.count((x) => x.n.above(5))),
    [{ n: 5, items: [{ n: 9 }, { n: 0 }] }],
    [{ n: 0, items: [{ n: 9 }] }],
  ],
  // Formats.
  [
    (s) => f.quantity(s.a).eq(f.quantity(s.b).times(3)),
    [{ a: "900m", b: "300m" }],
    [{ a: "0.900000001", b: "300m" }],
  ],
  [
    (s) => f.quantity(s.a).atMost(f.quantity(s.b).times(1.5)),
    [{ a: "1536Mi", b: "1Gi" }],
    [{ a: "1537Mi", b: "1Gi" }],
  ],
  [
    (s) => f.quantity(s.mixed).atMost("1k"),
    [{ mixed: 1000 }, { mixed: "1e-999999999" }],
    [{ mixed: "1K" }, { mixed: "1e999999999" }],
  ],
  [
    (s) => f.duration(s.a).eq("90m"),
    [{ a: "1.5h" }, { a: "30m1h" }, { a: "5400000000000ns" }],
    [{ a: "90" }],
  ],
  [(s) => present(f.duration(s.a)), [{ a: "876000h0m0s" }], [{ a: "90d" }, { a: "9999999h" }]],
  [
    (s) => f.semver(s.a).above("1.9.0-rc.9"),
    [{ a: "v1.10.0" }, { a: "1.9.0-rc.10" }, { a: "1.9.0" }],
    [{ a: "1.10" }, { a: "1.9.0-rc" }],
  ],
  [
    (s) => f.ipAddress(s.a).within("10.0.0.0/8"),
    [{ a: "10.9.9.9" }],
    [{ a: "::ffff:10.0.0.1" }, { a: "11.0.0.0" }],
  ],
  [(s) => f.ipRange(s.a).within("10.0.0.0/16"), [{ a: "10.0.3.0/24" }], [{ a: "10.0.0.0/8" }]],
])("%s", (condition, passing, failing) => {
  const validator = one((spec) => must(condition(spec), "is wrong"));
  const allowed = (spec) => f.judge(validator, { object: thing(spec) }).allowed;
  expect([passing.map(allowed), failing.map(allowed)]).toEqual([
    passing.map(() => true),
    failing.map(() => false),
  ]);
});

test.each([
  ["nginx", "docker.io library/nginx - -"],
  ["team/app:1", "docker.io team/app 1 -"],
  ["index.docker.io/nginx:1", "docker.io library/nginx 1 -"],
  ["localhost/app", "localhost app - -"],
  ["host:5000/a/b", "host:5000 a/b - -"],
  ["ghcr.io/a/b:1@sha256:ab", "ghcr.io a/b 1 sha256:ab"],
  ["app@sha256:ab", "docker.io library/app - sha256:ab"],
])("the parts of the image %s", (a, expected) => {
  const validator = one((spec) => {
    const parts = Object.values(f.imageReference(spec.a)).map((part) => part.orElse("-"));
    return must(parts.reduce((text, part) => text.concat(" ").concat(part)).eq(expected), "is wrong");
  });
  expect(outcome(validator, { a })).toEqual([]);
});

const ADMIN = { username: "u", groups: ["admins"] };

test.each([
  [(s) => must(s.a.startsWith("x"), "m"), { a: "y" }, ["spec.a Invalid"]],
  [(s) => must(s.a.startsWith("x"), "m"), {}, ["spec.a Required"]],
  [(s) => must(present(s.a), "m"), {}, ["spec.a Required"]],
  [(s) => must(not(present(s.object)), "m"), { object: {} }, ["spec.object Forbidden"]],
  [(s) => must(present(f.quantity(s.a)), "m"), { a: "x" }, ["spec.a Invalid"]],
  [(s) => must(s.a.in(["x"]), "m"), { a: "y" }, ["spec.a NotSupported"]],
  [(s) => must(s.a.in(s.list), "m"), { a: "y", list: [] }, ["spec.a NotFound"]],
  [(s) => must(s.a.size().atMost(1), "m"), { a: "ab" }, ["spec.a TooLong"]],
  [(s) => must(s.list.size().below(1), "m"), { list: ["a"] }, ["spec.list TooMany"]],
  [
    (s) => must(and(present(s.a), s.n.above(1), s.n.below(9)), "m"),
    { n: 0 },
    ["spec.a Required", "spec.n Invalid"],
  ],
  [(s) => must(or(present(s.a), present(s.b)), "m"), {}, ["spec.a Required"]],
  [
    (s) => must(s.n.atLeast(each(s.items).n), "m"),
    { n: 1, items: [{ n: 1 }, { n: 2 }] },
    ["spec.items[1].n Invalid"],
  ],
  [
    (s) => must(each(each(s.items).list).eq("x"), "m"),
    { items: [{}, { list: ["x", "y"] }] },
    ["spec.items[1].list[1] Invalid"],
  ],
  [
    (s) => must(eachEntry(s.map).key.isDnsLabel(), "m"),
    { map: { a: "", "B/c": "" } },
    ["spec.map[B/c] Invalid"],
  ],
  [(s) => must(each(s.a.split(",")).isIp(), "m"), { a: "::1,x" }, ["spec.a Invalid"]],
  [
    (s, { user }) => when(s.n.above(1), must(not(user.groups.includes("admins")), "m")),
    { n: 2 },
    ["spec.n Forbidden"],
  ],
  [(s) => must(s.a.eq("x"), "m", { field: s.object, reason: "NotFound" }), {}, ["spec.object NotFound"]],
  [
    (s) =>
      must(
        s.items.every((x) => x.n.above(0)),
        "m",
      ),
    { items: [{ n: "1" }] },
    ["spec.items[0].n TypeInvalid"],
  ],
  [(s) => must(s.list.size().atMost(0), "m"), { list: [1] }, ["spec.list[0] TypeInvalid"]],
])("the error of %s", (rule, spec, expected) =>
  expect(outcome(one(rule), spec, undefined, ADMIN)).toEqual(expected),
);

test("an error shows the value as it was written", () => {
  const validator = one((s) => must(f.quantity(s.a).atMost(1), "may be at most 1"));
  expect(f.judge(validator, { object: thing({ a: "1500m" }) }).errors[0].message).toBe(
    'Invalid value: "1500m": may be at most 1',
  );
});

test("all of metadata can be read, beside a part of it that the schema declares", () => {
  const validator = f.defineValidator({
    group: "",
    versions: ["v1"],
    kind: "Thing",
    resource: "things",
    schema: z.object({ metadata: z.object({ name: z.string() }) }),
    rules: ({ metadata }) => ({
      owner: must(each(metadata.ownerReferences).kind.eq("Job"), "m"),
      team: f.required(entry(metadata.labels, "team")),
    }),
  });
  const { errors } = f.judge(validator, { object: { metadata: { ownerReferences: [{ kind: "Pod" }] } } });
  expect(errors.map(({ field, message }) => `${field}: ${message}`)).toEqual([
    'metadata.ownerReferences[0].kind: Invalid value: "Pod": m',
    "metadata.labels[team]: Required value: must be set",
  ]);
});

test.each([
  ["a list beside each item of another", (s) => must(s.list.includes(each(s.items).n.toText()), "m")],
  [
    "a walk that does not depend on the item",
    (s) =>
      when(
        s.list.every((x) => x.notEq("")),
        must(present(each(s.items).n), "m"),
      ),
  ],
  ["a list made of another", (s) => must(s.items.map((x) => x.n.toText()).includes(each(s.list)), "m")],
])("%s is read once, not once an item", (_, rule) => {
  let reads = 0;
  const counting = (items) =>
    new Proxy(items, {
      get(target, key) {
        reads++;
        return target[key];
      },
    });
  const numbers = [...Array(1000).keys()];
  const spec = { list: counting(numbers.map(String)), items: counting(numbers.map((n) => ({ n }))) };
  expect(outcome(one(rule), spec)).toEqual([]);
  expect(reads).toBeLessThan(20_000);
});
