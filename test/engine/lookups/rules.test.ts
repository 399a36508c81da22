import { describe, expect, test } from "vitest";
import { FixedCaches } from "../../../src/engine/lookups/caches.js";
import { claimsOf } from "../../../src/engine/lookups/claims.js";
import { Registry } from "../../../src/engine/registry/registry.js";
import * as f from "../../../src/index.js";
import { define, THING, thing } from "../../support/things.js";

const { z, each, entry, must, not, when } = f;

const STORE = {
  group: "test.example",
  versions: ["v1"],
  kind: "Store",
  resource: "stores",
  scope: "Namespaced",
  schema: z.object({
    spec: z.object({
      driver: z.string(),
      owners: z.array(z.string()),
      tls: z.object({}),
      limits: z.record(z.string(), z.int()),
    }),
  }),
};
const NODE = { group: "", versions: ["v1"], kind: "Node", resource: "nodes" };
const FIELDS = {
  store: z.string(),
  from: z.string(),
  driver: z.string(),
  other: z.string(),
  port: z.int(),
  stores: z.array(z.string()),
  routes: z.array(z.object({ host: z.string(), weight: z.int(), paths: z.array(z.string()) })),
};

const one = (rule, more) =>
  define(FIELDS, (fields, context) => ({ own: rule(fields, context) }), { scope: "Namespaced", ...more });
const store = (name, spec, namespace = "a") => ({ ...thing(spec, { name, namespace }), kind: "Store" });
const mine = (spec, metadata) => thing(spec, { name: "mine", namespace: "a", ...metadata });
const theirs = (spec, namespace = "a") => thing(spec, { name: "theirs", namespace });
const namespace = (labels) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name: "a", labels } });

function lines(validators, spec, objects, old, request) {
  const { errors, warnings } = f.judge(validators, {
    object: mine(spec),
    old: old && mine(old),
    objects,
    request,
  });
  return [...errors, ...warnings].map(({ field, message }) => `${field}: ${message}`);
}

describe("a reference", () => {
  const validator = one(({ spec }, { objects }) =>
    when(f.isSet(spec.store), must(objects.named(STORE, spec.store, { namespace: spec.from }).exists(), "m")),
  );
  const missing = (name) => [`spec.store: Not found: "${name}": m`];

  test.each([
    ["in the same namespace", { store: "s" }, [store("s")], []],
    ["that is not set", {}, [], []],
    ["to nothing", { store: "s" }, [], missing("s")],
    ["to a name in another namespace", { store: "s" }, [store("s", {}, "b")], missing("s")],
    ["to a named namespace", { store: "s", from: "b" }, [store("s", {}, "b")], []],
    ["to an empty namespace, which is its own", { store: "s", from: "" }, [store("s")], []],
    ["to another kind", { store: "theirs" }, [theirs({})], missing("theirs")],
    ["whose name holds a namespace", { store: "b/s", from: "a" }, [store("s", {}, "a/b")], missing("b/s")],
  ])("%s", (_, spec, objects, expected) => expect(lines(validator, spec, objects)).toEqual(expected));

  test("is judged when it is set or changed, and forgiven otherwise", () => {
    expect(lines(validator, { store: "s" }, [], {})).toEqual(missing("s"));
    expect(lines(validator, { store: "s" }, [], { store: "t" })).toEqual(missing("s"));
    expect(lines(validator, { store: "s", from: "b" }, [], { store: "s" })).toEqual(missing("s"));
    expect(lines(validator, { store: "s", other: "x" }, [], { store: "s" })).toEqual([
      'spec.store: unchanged, so allowed: Not found: "s": m',
    ]);
  });

  test("whose target has gone does not freeze the item that holds it", () => {
    const inList = one(({ spec }, { objects }) =>
      must(objects.named(STORE, each(spec.routes).host).exists(), "m"),
    );
    const old = { routes: [{ host: "gone", weight: 1 }] };
    expect(lines(inList, { routes: [{ host: "new" }, { host: "gone", weight: 2 }] }, [], old)).toEqual([
      'spec.routes[0].host: Not found: "new": m',
      'spec.routes[1].host: unchanged, so allowed: Not found: "gone": m',
    ]);
  });

  test("is not checked without objects, and the verdict says so", () => {
    expect(f.judge(validator, { object: mine({ store: "s" }) })).toEqual({
      allowed: true,
      errors: [],
      warnings: [],
      unchecked: ["own"],
    });
    expect(() => f.judge(validator, { object: mine({}), objects: [{ metadata: { name: "s" } }] })).toThrow(
      "needs an apiVersion",
    );
  });
});

describe("a condition on the other object", () => {
  test.each([
    ["a field of both", (s, spec) => s.spec.driver.eq(spec.driver), { driver: "etcd" }, { driver: "sql" }],
    ["a wrong type, which is absent", (s) => s.spec.driver.eq("etcd"), { driver: "etcd" }, { driver: 1 }],
    ["a list", (s) => s.spec.owners.includes("me"), { owners: ["you", "me"] }, { owners: ["you"] }],
    ["a size", (s) => s.spec.owners.size().eq(2), { owners: ["a", "b"] }, { owners: ["a"] }],
    ["presence", (s) => f.present(s.spec.tls), { tls: {} }, {}],
    ["undeclared members", (s) => f.isSet(s.spec.tls), { tls: { unknown: 1 } }, { tls: {} }],
    ["an entry", (s) => entry(s.spec.limits, "cpu").above(1), { limits: { cpu: 2 } }, { limits: { gpu: 2 } }],
    [
      "an entry by a field",
      (s, spec) => entry(s.spec.limits, spec.driver).eq(1),
      { limits: { etcd: 1 } },
      { limits: { sql: 1 } },
    ],
  ])("%s", (_, test, good, bad) => {
    const validator = one(({ spec }, { objects }) =>
      must(
        objects.named(STORE, spec.store).exists((s) => test(s, spec)),
        "m",
      ),
    );
    const verdict = (spec) => lines(validator, { store: "s", driver: "etcd" }, [store("s", spec)]);
    expect([verdict(good), verdict(bad)]).toEqual([[], ['spec.store: Invalid value: "s": m']]);
  });

  test("may follow a reference of that object", () => {
    const validator = one(({ spec }, { objects }) =>
      must(
        objects
          .named(STORE, spec.store)
          .exists((s) =>
            objects
              .named(NODE, s.spec.driver)
              .exists((node) => entry(node.metadata.labels, "disk").eq("ssd")),
          ),
        "m",
      ),
    );
    const node = (disk) => ({ apiVersion: "v1", kind: "Node", metadata: { name: "n", labels: { disk } } });
    const verdict = (disk) =>
      lines(validator, { store: "s" }, [store("s", { driver: "n" }), node(disk)]).length;
    expect([verdict("ssd"), verdict("tape")]).toEqual([0, 1]);
  });
});

describe("objects by key", () => {
  const inUse = (options) =>
    one(({ metadata }, { objects }) =>
      f.onDelete(
        must(
          not(
            objects
              .withKey(STORE, (s) => [s.spec.driver, each(s.spec.owners)], metadata.name, options)
              .exists(),
          ),
          "is in use",
        ),
      ),
    );
  const deleting = (options, ...objects) => lines(inUse(options), {}, objects, undefined, "delete");

  test("keep an object in use from being deleted, and the error names one of them", () => {
    expect(deleting({}, store("s", { owners: ["x", "mine"] }))).toEqual([
      "metadata.name: Forbidden: is in use (found Store a/s)",
    ]);
    expect(deleting({}, store("s", { driver: "mine" }))).toHaveLength(1);
    expect(deleting({}, store("s", { owners: ["x"] }), store("t", { driver: "mine" }, "b"))).toEqual([]);
    expect(deleting({ allNamespaces: true }, store("t", { driver: "mine" }, "b"))).toHaveLength(1);
  });

  test("can be counted, without the object that is written", () => {
    const quota = one((_, { objects }) =>
      must(
        objects
          .all({ ...THING, scope: "Namespaced" })
          .count()
          .below(1),
        "is full",
      ),
    );
    expect(lines(quota, {}, [mine({}), theirs({}, "b")])).toEqual([]);
    expect(lines(quota, {}, [theirs({})])).toEqual(["metadata.namespace: Forbidden: is full"]);
  });
});

describe("the labels of the Namespace", () => {
  const validator = one(({ spec }, context) =>
    when(entry(context.namespace.labels, "stage").eq("live"), must(spec.port.eq(443), "m")),
  );

  test("decide, and a stored violation is forgiven", () => {
    expect(lines(validator, { port: 80 }, [namespace({ stage: "live" })])).toEqual([
      "spec.port: Invalid value: 80: m",
    ]);
    expect(lines(validator, { port: 80 }, [namespace()])).toEqual([]);
    expect(lines(validator, { port: 80 }, [namespace({ stage: "live" })], { port: 80 })).toEqual([
      expect.stringContaining("unchanged"),
    ]);
  });

  test("are not taken for empty where the Namespace is not given", () => {
    expect(f.judge(validator, { object: mine({ port: 80 }), objects: [] }).unchecked).toEqual(["own"]);
  });
});

describe("a unique value", () => {
  const hosts = (...names) => ({ routes: names.map((host) => ({ host })) });
  const inCluster = one(({ spec }) => f.uniqueInCluster(each(spec.routes).host));
  const taken = (at, where = "a") =>
    `spec.routes[${at}].host: Duplicate value: "x": must be unique in the cluster (found Thing ${where}/theirs)`;

  test("is refused where another object has it", () => {
    expect(lines(inCluster, hosts("y", "x"), [theirs(hosts("x"), "b")])).toEqual([taken(1, "b")]);
    expect(lines(inCluster, hosts("x", "x", ""), [mine(hosts("x")), theirs(hosts("", "y"))])).toEqual([]);
  });

  test("may be unique in its namespace alone", () => {
    const validator = one(({ spec }) => f.uniqueInNamespace(spec.port));
    const errorsBeside = (where) => lines(validator, { port: 1 }, [theirs({ port: 1 }, where)]).length;
    expect([errorsBeside("a"), errorsBeside("b")]).toEqual([1, 0]);
  });

  test("may be a combination", () => {
    const validator = one(({ spec }) =>
      f.uniqueInCluster(each(spec.routes).host, each(each(spec.routes).paths)),
    );
    const routed = (...paths) => ({ routes: [{ host: "x", paths }] });
    expect(lines(validator, routed("/a", "/b"), [theirs(routed("/b"))])).toEqual([
      expect.stringMatching(
        /^spec.routes\[0\].paths\[1\]: Duplicate value: "\/b": the combination of host "x" and paths "\/b" must/,
      ),
    ]);
  });

  test("that was a duplicate before stays editable, wherever it moves in the object", () => {
    const edited = { routes: [{ host: "y" }, { host: "x", weight: 2 }] };
    expect(lines(inCluster, edited, [theirs(hosts("x"))], hosts("x"))).toEqual([
      expect.stringContaining("unchanged, so allowed"),
    ]);
    expect(lines(inCluster, edited, [theirs(hosts("x"))], hosts("y"))).toEqual([taken(1)]);
  });

  test("under a condition is held only by objects that meet it, and is judged when it starts to be met", () => {
    const validator = one(({ spec }) => when(spec.driver.eq("public"), f.uniqueInCluster(spec.port)));
    const [open, closed] = [{ driver: "public", port: 1 }, { port: 1 }];
    expect(lines(validator, open, [theirs(closed)])).toEqual([]);
    expect(lines(validator, open, [theirs(open)], closed)).toEqual([
      expect.stringContaining("spec.port: Duplicate"),
    ]);
  });

  test("keeps the part of a condition that is about the object, and tells of the rest at load", () => {
    const validator = one(({ spec }, context) =>
      when(
        f.and(spec.driver.eq("public"), entry(context.namespace.labels, "stage").eq("live")),
        f.uniqueInCluster(spec.port),
      ),
    );
    const beside = (driver) =>
      lines(validator, { driver: "public", port: 1 }, [
        namespace({ stage: "live" }),
        theirs({ driver, port: 1 }),
      ]).length;
    expect([beside("private"), beside("public")]).toEqual([0, 1]);
    expect(validator.notices).toEqual([
      expect.stringContaining('cannot test entry(namespace.labels, "stage").eq("live") on other objects'),
    ]);
  });

  test("is claimed only when it is new, and not when its object enters a selector", () => {
    const [kind] = new Registry([
      one(({ spec }) => f.uniqueInCluster(each(spec.routes).host), {
        objectSelector: { matchLabels: { a: "b" } },
      }),
    ]).kinds;
    const write = {
      object: mine(hosts("x", "y"), { labels: { a: "b" } }),
      old: mine(hosts("x")),
      kind,
      version: "v1",
      caches: new FixedCaches([]),
    };
    expect(claimsOf(write).map(({ error }) => error.value)).toEqual(["y"]);
  });

  test("is still held by an object that has an exception", () => {
    expect(
      lines([inCluster, f.except({ rule: "own", namespace: "b" })], hosts("x"), [theirs(hosts("x"), "b")]),
    ).toEqual([taken(0, "b")]);
    expect(
      lines([inCluster, f.except({ rule: "own", namespace: "a" })], hosts("x"), [theirs(hosts("x"), "b")]),
    ).toEqual([]);
  });
});

const exists = (matches) => must(matches.exists(), "m");

test.each(
  [
    [
      ({ spec }, { objects }) => exists(objects.named({ ...STORE, scope: undefined }, spec.store)),
      "it needs a scope",
    ],
    [
      ({ spec }, { objects }) => exists(objects.named({ ...NODE, resource: "node" }, spec.store)),
      'its resource is "nodes"',
    ],
    [({ spec }, { objects }) => exists(objects.named("Store", spec.store)), "the kind in objects.named()"],
    [({ spec }, { objects }) => exists(objects.named(STORE, spec.port)), "takes a string"],
    [
      ({ spec }, { objects }) => exists(objects.named(NODE, spec.store, { namespace: "a" })),
      "a Node is in no namespace",
    ],
    [
      ({ spec }, { objects }) => exists(objects.named(STORE, spec.store, { allNamespaces: true })),
      'no option "allNamespaces"',
    ],
    [({ spec }, { objects }) => must(objects.named(STORE, spec.store), "m"), "must() takes"],
    [
      ({ spec }, { objects }) =>
        must(
          objects.named(STORE, spec.store).exists((s) => s.spec.nope.eq(1)),
          "m",
        ),
      "no field spec.nope",
    ],
    [
      ({ spec }, { objects }) =>
        must(
          objects.named(STORE, spec.store).exists(() => true),
          "m",
        ),
      "JavaScript's",
    ],
    [
      ({ spec }, { objects }) => exists(objects.withKey(STORE, () => spec.store, spec.store)),
      "reads the other object alone",
    ],
    [
      ({ spec }, { objects }) => exists(objects.withKey(STORE, (s) => s.spec.driver, spec.port)),
      "takes a string",
    ],
    [
      ({ spec }, { objects }) => must(f.old(objects.named(STORE, spec.store).exists()), "m"),
      "only as they are now",
    ],
    [({ spec }) => when(f.changed(spec.port), f.uniqueInCluster(spec.port)), "a create would pass it"],
    [(_, { user }) => f.uniqueInCluster(user.username), "values of the object that is written"],
    [({ spec }) => f.onDelete(f.uniqueInCluster(spec.port)), "takes no value"],
    [({ spec }) => f.uniqueInCluster(spec.port), "state the scope of Thing", { scope: undefined }],
    [({ spec }) => f.uniqueInNamespace(spec.port), "use uniqueInCluster()", { scope: "Cluster" }],
    [
      ({ spec }, { objects }) => exists(objects.named(STORE, spec.store)),
      "needs the option namespace",
      { scope: "Cluster" },
    ],
    [
      (_, context) => must(entry(context.namespace.labels, "a").eq("b"), "m"),
      "has no namespace.labels",
      { scope: "Cluster" },
    ],
  ].map(([rule, message, more]) => [message, rule, more]),
)("at load: %s", (message, rule, more) => {
  expect(() => one(rule, more)).toThrow(message);
  expect(() => one(rule, more)).toThrow('(in the rule "own")');
});

test("a lookup inside the list that each() walks is made", () => {
  const validator = one(({ spec }, { objects }) => {
    const hosts = spec.routes.map((route) => route.host);
    return must(each(hosts.filter((host) => objects.named(STORE, host).exists())).eq("free"), "is a Store");
  });
  expect(lines(validator, { routes: [{ host: "s" }, { host: "t" }] }, [store("s", {})])).toEqual([
    'spec.routes: Invalid value: "s": is a Store',
  ]);
});

describe("a request that writes nothing", () => {
  const POD = { group: "", versions: ["v1"], kind: "Pod", resource: "pods" };
  const object = { apiVersion: "v1", kind: "Pod", metadata: { name: "mine", labels: { locked: "yes" } } };
  const isLocked = (pod) => entry(pod.metadata.labels, "locked").eq("yes");
  const validator = f.defineValidator({
    ...POD,
    schema: z.object({}),
    rules({ metadata }, { objects }) {
      const named = must(not(objects.named(POD, metadata.name).exists(isLocked)), "m");
      const any = must(not(objects.all(POD).exists(isLocked)), "m");
      return {
        "connect-named": f.onConnect(["exec", "attach"], named),
        "connect-any": f.onConnect(["exec", "attach"], any),
        "delete-named": f.onDelete(named, { eviction: true }),
        "delete-any": f.onDelete(any, { eviction: true }),
        write: named,
      };
    },
  });

  test.each([
    ["exec", ["connect-named", "connect-any"]],
    ["attach", ["connect-named", "connect-any"]],
    ["eviction", ["delete-named"]],
    ["delete", ["delete-named"]],
    [undefined, []],
  ])("%s finds its own object in %j", (request, rules) => {
    for (const objects of [[object], []])
      expect(f.judge(validator, { object, objects, request }).errors.map(({ rule }) => rule)).toEqual(rules);
  });
});
