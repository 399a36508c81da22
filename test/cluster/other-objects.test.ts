// Rules that read other objects, behind a real API server and a network that fails in several ways.
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { crdOf } from "../support/crds.js";
import { aNamespace, aSecret, aStore, aThing, lookupFlags } from "../support/lookup-rules.js";
import { review } from "../support/objects.js";
import { fieldgate, until } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { startApiProxy } from "./support/api-proxy.js";
import { pathOf, startCluster, succeeded } from "./support/cluster.js";
import { ENFORCERS, refusedBy } from "./support/enforcers.js";
import { accountToken, grantRights, metric, register, untilReady } from "./support/reading-server.js";

const FLAGS = lookupFlags();

let cluster;
let proxy;
let server;
beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installCrd(crdOf("Thing"));
  proxy = await startApiProxy(cluster, await accountToken(cluster));
  server = await startServer([...FLAGS, `--kubeconfig=${proxy.kubeconfig}`]);
});
afterEach(() => proxy.release());
afterAll(async () => {
  proxy?.close();
  await cluster?.stop();
});

const store = async (object, options) => succeeded(await cluster.create(object, options));
const verdict = async (object) => refusedBy(await cluster.create(object, { dryRun: true }));
const remove = (object) => cluster.api(pathOf(object), { method: "DELETE" });
const createNamespace = async (...args) =>
  succeeded(await cluster.api("/api/v1/namespaces", { body: aNamespace(...args) }));
const cached = (resource) => metric(server, `cache_objects{resource="${resource}"}`);
const liveReads = () => metric(server, 'live_reads_total{result="answered"}');

/** Stores a Secret, runs `disturb`, and waits until the cache has it. */
async function expectToCatchUp(name, disturb, seconds) {
  const before = succeeded(await cluster.api("/api/v1/secrets")).items.length;
  await until("the cache", async () => (await cached("secrets")) === before);
  proxy.hold(false);
  await store(aSecret(name));
  expect(await cached("secrets")).toBe(before);
  await disturb();
  await until("the cache to catch up", async () => (await cached("secrets")) === before + 1, seconds);
}

test("a missing right is one line that names it, and the server turns ready once it is granted", async () => {
  const line =
    "fieldgate lacks the right to list secrets in the cluster: apply what `fieldgate manifests rbac` prints";
  await server.logged(({ msg }) => msg === line);
  await until("more tries", () => proxy.urls.filter((url) => url.startsWith("/api/v1/secrets")).length > 3);
  const probed = await server.probe("/readyz");
  expect([probed.status, await probed.text()]).toEqual([
    503,
    expect.stringContaining("lacks the right to list"),
  ]);
  await grantRights(cluster, FLAGS);
  await untilReady(server);
  await server.logged(({ from }) => from === line);
  expect(server.output.logs.filter(({ msg }) => msg === line)).toHaveLength(1);
  await register(cluster, server, FLAGS);
  await cluster.untilRefused(aThing("a", { secrets: ["none"] }), "secret-exists");
});

test("a kind with no CRD is empty, and is picked up when it appears", async () => {
  expect(await verdict(aThing("a", { store: "db" }))).toEqual(["store-is-etcd"]);
  await cluster.installCrd(crdOf("Store"));
  await store(aStore("db"));
  expect(await verdict(aThing("a", { store: "db" }))).toEqual([]);
  await until("the Store to be cached", async () => (await cached("stores.test.example")) === 1);
  await cluster.installCrd(crdOf("Store"));
  await store(aStore("one"));
  await store(aStore("two"));
  await until("the Stores of the new CRD", async () => (await cached("stores.test.example")) === 2);
});

test("an allowed write costs no call, and no Secret's data is ever fetched", async () => {
  await store(aSecret("known"));
  await until("the Secret to be cached", async () => (await cached("secrets")) === 1);
  const before = await liveReads();
  expect([await verdict(aThing("a", { secrets: ["known"], store: "one" })), await liveReads()]).toEqual([
    [],
    before,
  ]);
  await verdict(aThing("a", { secrets: ["none"] }));
  expect([
    await liveReads(),
    proxy.answered.includes('"known"'),
    proxy.answered.includes(btoa("hunter2")),
  ]).toEqual([before + 1, true, false]);
});

test("a Store and its Thing in one file are applied every time", async () => {
  const pairs = Array.from({ length: 50 }, (_, at) => [
    aStore(`pair-${at}`),
    aThing(`pair-${at}`, { store: `pair-${at}` }),
  ]);
  const { stdout } = await cluster.must(
    ["apply", "-f", "-"],
    pairs
      .flat()
      .map((one) => stringify(one))
      .join("---\n"),
  );
  expect(stdout.match(/created/g)).toHaveLength(100);
});

describe("while every cache lags", () => {
  test("a new target is found, and a changed one is read anew", async () => {
    const changing = await store(aStore("changing", "sql"));
    await until("the Store to be cached", async () => (await cached("stores.test.example")) === 53);
    proxy.hold();
    await store(aSecret("late"));
    succeeded(await cluster.patch(changing, { spec: { driver: "etcd" } }));
    expect(await verdict(aThing("a", { secrets: ["late"], store: "changing" }))).toEqual([]);
  });

  test("an object is in use only while its user exists", async () => {
    proxy.hold();
    const refusal = await remove(aStore("pair-0"));
    expect([refusal.status, refusal.json.message]).toEqual([
      403,
      expect.stringContaining("is in use (found Thing default/pair-0)"),
    ]);
    succeeded(await remove(aThing("pair-0")));
    expect((await remove(aStore("pair-0"))).status).toBe(200);
  });

  test("a new Namespace is no way around a rule on its labels", async () => {
    proxy.hold();
    await createNamespace("brand-new", { stage: "live" });
    expect(await verdict(aThing("a", { replicas: 1 }, "brand-new"))).toEqual(["live-replicas"]);
  });
});

test("a large review, which another process judges, reads, confirms and claims as any other", async () => {
  const large = (name, spec) => aThing(name, { ...spec, padding: "x".repeat(300_000) });
  proxy.hold();
  await store(aSecret("for-large"));
  await store(large("large", { secrets: ["known", "for-large"], store: "one", hosts: ["large"] }));
  expect(await verdict(large("second", { secrets: ["none"] }))).toEqual(["secret-exists"]);
  expect(await verdict(large("second", { hosts: ["large"] }))).toEqual(["host-unique"]);
  proxy.calls = "broken";
  expect((await cluster.create(large("second", { secrets: ["none"] }))).json.message).toContain(
    "cannot list secrets",
  );
});

test("an object whose target has gone stays editable and deletable, and audit reports it", async () => {
  await store(aSecret("going"));
  const stored = await store(aThing("orphan", { secrets: ["going"] }));
  await remove(aSecret("going"));
  await cluster.untilRefused(aThing("a", { secrets: ["going"] }), "secret-exists");
  expect((await cluster.patch(stored, { spec: { replicas: 3 } })).headers.warning).toEqual([
    expect.stringContaining("unchanged, so allowed"),
  ]);

  const role = await fieldgate(["manifests", "audit-role", ...FLAGS]);
  await cluster.must(["apply", "-f", "-"], role.stdout);
  await cluster.must([
    "create",
    "clusterrolebinding",
    "audit",
    "--clusterrole=fieldgate-audit",
    "--user=nobody",
  ]);
  for (const where of [[], ["-n", "default"]]) {
    const { stdout } = await fieldgate([
      "audit",
      "-o",
      "json",
      `--kubeconfig=${cluster.config}`,
      "--context=nobody",
      ...where,
      ...FLAGS,
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      violations: [{ object: { name: "orphan" }, rule: "secret-exists" }],
      problems: [],
      skipped: [],
    });
  }
  expect((await remove(stored)).status).toBe(200);
});

test("any name is a plain miss, and a thousand of them cost a bounded number of calls", async () => {
  const odd = ["a,b=c", "a\\", "../x", "..", "%2f", "a b\n\0", "é😀", "x".repeat(100_000), ""];
  const { json } = await cluster.create(aThing("a", { secrets: odd }), { dryRun: true });
  expect(json.details.causes.map(({ reason }) => reason)).toEqual(odd.map(() => "FieldValueNotFound"));
  const before = await liveReads();
  const many = await cluster.create(
    aThing("a", { secrets: Array.from({ length: 1000 }, (_, at) => `s${at}`) }),
    { dryRun: true },
  );
  expect([many.status, (await liveReads()) - before]).toEqual([422, 32]);
});

describe.each(["broken", "hung"])("when calls to the API server are %s", (calls) => {
  const dangling = aThing("a", { secrets: ["none"] }, "default");

  test("a kind that fails closed is refused with the cause, and what the cache allows is allowed", async () => {
    proxy.calls = calls;
    const { status, json } = await cluster.create(dangling, { dryRun: true });
    expect([status, json.message]).toEqual([
      500,
      expect.stringMatching(/cannot list secrets in the cluster: .*(503|no answer in 3 s)/),
    ]);
    expect(await verdict(aThing("a", { secrets: ["known"] }))).toEqual([]);
  });

  test("a kind that fails open is allowed with a warning", async () => {
    const open = await startServer([
      ...lookupFlags('failurePolicy: "Ignore",'),
      `--kubeconfig=${proxy.kubeconfig}`,
    ]);
    await untilReady(open);
    proxy.calls = calls;
    expect((await open.post(review(dangling))).json.response).toMatchObject({
      allowed: true,
      warnings: [expect.stringContaining("cannot list secrets")],
    });
    await open.stop("SIGKILL");
  });
});

describe("a cache catches up", () => {
  test("after a dropped watch", () => expectToCatchUp("dropped", proxy.drop, 10));

  test("after a 410, by a new list", async () => {
    const lists = () => proxy.urls.filter((url) => url.startsWith("/api/v1/secrets?limit=250")).length;
    const before = lists();
    await expectToCatchUp("expired", proxy.expire, 10);
    expect(lists()).toBe(before + 1);
  });

  test("after a silent watch. Once it is too old, it is not believed even to allow", async () => {
    await store(aSecret("stale"));
    await expectToCatchUp("silent", async () => {
      proxy.hold();
      await remove(aSecret("stale"));
      await until(
        "the cache to age",
        async () => (await metric(server, 'cache_age_seconds{resource="secrets"}')) > 30,
        40,
      );
      expect(await verdict(aThing("a", { secrets: ["stale"] }))).toEqual(["secret-exists"]);
      await server.logged(({ msg }) => /cannot watch secrets .* no answer in (6|15) s/.test(msg));
      await store(aSecret("stale"));
      proxy.release();
    });
  });

  test("after the API server's restart, and stays ready meanwhile", () =>
    expectToCatchUp("restarted", async () => {
      await cluster.pause();
      proxy.drop();
      await server.logged(({ msg }) => msg.startsWith("cannot list secrets"));
      expect((await server.probe("/readyz")).status).toBe(200);
      await cluster.resume();
    }));
});

test("a policy reads the labels of the Namespace as the webhook does", async () => {
  await createNamespace("live", { stage: "live" });
  await createNamespace("staging", { stage: "test" });
  const stored = await store(aThing("small", { replicas: 1 }, "live"), { as: "seeder" });
  const verdicts = async () => [
    ...(await Promise.all(
      [
        [1, "live"],
        [2, "live"],
        [1, "staging"],
        [1, "default"],
      ].map(([replicas, where]) => verdict(aThing("a", { replicas }, where))),
    )),
    ...(await Promise.all(
      [{ other: 1 }, { replicas: 0 }].map(async (spec) =>
        refusedBy(await cluster.patch(stored, { spec }, { dryRun: true })),
      ),
    )),
  ];
  const expected = [["live-replicas"], [], [], [], [], ["live-replicas"]];
  expect(await verdicts()).toEqual(expected);
  await cluster.must(["delete", "validatingwebhookconfiguration", "fieldgate"]);
  await ENFORCERS.policies(cluster, FLAGS);
  await cluster.untilAnswers(aThing("a", {}, "live"), ({ json }) =>
    json.message?.includes("ValidatingAdmissionPolicy"),
  );
  expect(await verdicts()).toEqual(expected);
});
