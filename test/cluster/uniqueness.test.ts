// Two replicas whose clocks are hours apart, and writes that race for one value.
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { crdOf } from "../support/crds.js";
import { aThing, lookupFlags } from "../support/lookup-rules.js";
import { clockShiftedBy, fieldgate, until } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { startApiProxy } from "./support/api-proxy.js";
import { pathOf, startCluster, succeeded } from "./support/cluster.js";
import { refusedBy } from "./support/enforcers.js";
import { accountToken, grantRights, metric, NAMESPACE, untilReady } from "./support/reading-server.js";

const ROUNDS = Number(process.env.RACE_ROUNDS ?? 1000);
const FLAGS = lookupFlags("", '"site-owned": f.uniqueToNamespace(f.each(spec.sites), { wildcards: true }),');
const REPLICAS = ["one", "two"];

let cluster;
let proxy;
let kubeconfigs;
const servers = {};

/** Each replica judges the namespace of its name, so that a test can choose the replica. */
async function startReplica(name) {
  const env = clockShiftedBy(name === "one" ? 7_200_000 : -7_200_000);
  const server = await startServer([...FLAGS, `--kubeconfig=${kubeconfigs[name]}`], { env });
  await untilReady(server);
  servers[name] = server;
  const args = [
    `--name=${name}`,
    `--url=${server.url}`,
    `--ca-file=${server.folder}/ca.crt`,
    "--exempt-user=seeder",
  ];
  const registration = parse((await fieldgate(["manifests", "webhook", ...args, ...FLAGS])).stdout);
  for (const webhook of registration.webhooks)
    webhook.namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": name } };
  await cluster.must(["apply", "-f", "-"], JSON.stringify(registration));
  await cluster.untilRefused(aThing("a", { secrets: ["none"] }, name), "secret-exists");
}

/** A second webhook, which cannot be reached. It fails the labelled writes that fieldgate has allowed. */
const SABOTEUR = {
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "ValidatingWebhookConfiguration",
  metadata: { name: "saboteur" },
  webhooks: [
    {
      name: "saboteur.test.example",
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      objectSelector: { matchLabels: { fails: "yes" } },
      rules: [
        { apiGroups: ["test.example"], apiVersions: ["v1"], resources: ["things"], operations: ["CREATE"] },
      ],
    },
  ],
};

beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installCrd(crdOf("Thing"));
  for (const name of REPLICAS) await cluster.api("/api/v1/namespaces", { body: { metadata: { name } } });
  const token = await accountToken(cluster);
  await grantRights(cluster, FLAGS);
  proxy = await startApiProxy(cluster, token);
  kubeconfigs = { one: cluster.kubeconfig(token), two: proxy.kubeconfig };
  for (const name of REPLICAS) await startReplica(name);
  // Its certificate is not trusted, so every call of it fails.
  const webhooks = [{ ...SABOTEUR.webhooks[0], clientConfig: { url: servers.one.url } }];
  await cluster.must(["apply", "-f", "-"], JSON.stringify({ ...SABOTEUR, webhooks }));
  await cluster.untilAnswers(failing("a", "one"), ({ status }) => status === 500);
});
afterAll(async () => {
  proxy?.close();
  await cluster?.stop();
});

const hosting = (name, replica, ...hosts) => aThing(name, { hosts }, replica);
function failing(...args) {
  const object = hosting(...args);
  return { ...object, metadata: { ...object.metadata, labels: { fails: "yes" } } };
}
const create = async (object, options) => refusedBy(await cluster.create(object, options));
const remove = async (object) => succeeded(await cluster.api(pathOf(object), { method: "DELETE" }));
const leases = async () =>
  succeeded(await cluster.api(`/apis/coordination.k8s.io/v1/namespaces/${NAMESPACE}/leases`)).items;
const claimsOf = async (name) =>
  (await leases()).filter(({ spec }) => spec.holderIdentity.endsWith(`/${name}`));
const TAKEN = ["host-unique"];

/** The 2 s and the minute are promises of the protocol, so the tests wait exactly that long and try once. */
const FREE_MS = 2000;
let abandonedAt;

test("after a write that was allowed and then failed, its name can try again at once, and no one else can", async () => {
  for (const name of ["retried", "abandoned"])
    expect((await cluster.create(failing(name, "one", name))).status).toBe(500);
  abandonedAt = performance.now();
  const { json } = await cluster.create(hosting("rival", "two", "abandoned"));
  expect(json.message).toContain("a write of Thing one/abandoned has claimed it");
  expect(await create(hosting("retried", "one", "retried"))).toEqual([]);
  expect((await cluster.create(hosting("rival", "two", "retried"))).json.message).toContain(
    "(found Thing one/retried)",
  );
});

test("a dry run gets the real verdict, and claims nothing", async () => {
  expect(await create(hosting("dry", "one", "dry"), { dryRun: true })).toEqual([]);
  expect(await create(hosting("dry", "one", "abandoned"), { dryRun: true })).toEqual(TAKEN);
  expect(await claimsOf("dry")).toEqual([]);
  expect(await create(hosting("wet", "two", "dry"))).toEqual([]);
});

test("a write that is refused keeps no claim", async () => {
  const hosts = ["r1", "r2", "r3", "r4", "r5", "r6"];
  expect(await create(aThing("refused", { hosts, secrets: ["none"] }, "one"))).toEqual(["secret-exists"]);
  expect(await create(hosting("refused", "one", ...hosts, "abandoned"))).toEqual(TAKEN);
  expect(await create(hosting("accepted", "two", ...hosts))).toEqual([]);
});

test("a value is free within 2 s of its owner's deletion or change", async () => {
  const [deleted, changed, regained] = ["deleted", "changed", "regained"].map((name) =>
    hosting(name, "one", name),
  );
  for (const owner of [deleted, changed, hosting("regained", "one")]) expect(await create(owner)).toEqual([]);
  for (const hosts of [["regained"], [], ["regained"], []])
    succeeded(await cluster.patch(regained, { spec: { hosts } }));
  await remove(deleted);
  succeeded(await cluster.patch(changed, { spec: { hosts: ["elsewhere"] } }));
  await sleep(FREE_MS);
  expect(await create(hosting("heir", "two", "deleted", "changed", "regained"))).toEqual([]);
});

test("a replica whose cache lags lets no duplicate in, and refuses no value that is free", async () => {
  proxy.hold();
  expect(await create(hosting("unseen", "one", "unseen"))).toEqual([]);
  expect(await create(hosting("rival", "two", "unseen"))).toEqual(TAKEN);
  await remove(hosting("wet", "two"));
  expect(await create(hosting("after-wet", "two", "dry"))).toEqual([]);
  proxy.release();
});

test("objects that were duplicates before the rule stay editable", async () => {
  const twins = REPLICAS.map((replica) => hosting("twin", replica, "twin"));
  for (const twin of twins) succeeded(await cluster.create(twin, { as: "seeder" }));
  for (const [at, twin] of twins.entries())
    expect(refusedBy(await cluster.patch(twin, { spec: { hosts: [`more-${at}`, "twin"] } }))).toEqual([]);
  await cluster.untilRefused(hosting("triplet", "one", "twin"), "host-unique");
});

test("claims outlive the replica that made them", async () => {
  expect(await create(hosting("survivor", "one", "survivor"))).toEqual([]);
  await servers.one.stop("SIGKILL");
  expect(await create(hosting("rival", "two", "abandoned"))).toEqual(TAKEN);
  await startReplica("one");
  await remove(hosting("survivor", "one"));
  await sleep(FREE_MS);
  expect(await create(hosting("successor", "one", "survivor"))).toEqual([]);
});

test("more values than one write may claim are refused with the limit", async () => {
  const hosts = (count) => Array.from({ length: count }, (_, at) => `many-${at}`);
  expect((await cluster.create(hosting("many", "one", ...hosts(101)))).json.message).toContain(
    "at most 100 unique values",
  );
  expect(await create(hosting("many", "one", ...hosts(100)))).toEqual([]);
});

async function race(rounds, writesOf) {
  const winners = [];
  for (let round = 0; round < rounds; round++) {
    const verdicts = await Promise.all(await writesOf(round));
    winners.push(verdicts.filter((ids) => ids.length === 0).length);
  }
  return winners.filter((count) => count === 1).length;
}
const racers = (make) => [0, 1, 2, 3].map((at) => make(`racer-${at}`, REPLICAS[at % 2], at));

describe("a host that belongs to a namespace", () => {
  const serving = (name, replica, ...sites) => aThing(name, { sites }, replica);
  const OWNED = ["site-owned"];

  test("is shared inside it, and wildcards count, even for a replica whose cache lags", async () => {
    proxy.hold();
    for (const [name, site] of [
      ["web", "shop.a.test"],
      ["solver", "shop.a.test"],
      ["all", "*.b.test"],
      ["one", "x.b.test"],
    ])
      expect(await create(serving(name, "one", site))).toEqual([]);
    const tried = ["Shop.a.test", "*.a.test", "y.b.test", "*.b.test", "blog.a.test", "deep.y.b.test"];
    const verdicts = () =>
      Promise.all(tried.map((site) => create(serving("rival", "two", site), { dryRun: true })));
    const whileLagging = await verdicts();
    proxy.release();
    await sleep(FREE_MS);
    expect([whileLagging, await verdicts()]).toEqual(Array(2).fill([OWNED, OWNED, OWNED, OWNED, [], []]));
  });

  test("stays claimed for a write in flight when another object that shared it is gone", async () => {
    const inFlight = serving("in-flight", "one", "shared.test");
    inFlight.metadata.labels = { fails: "yes" };
    expect((await cluster.create(inFlight)).status).toBe(500);
    expect(await create(serving("brief", "one", "shared.test"))).toEqual([]);
    await remove(serving("brief", "one"));
    await sleep(FREE_MS);
    expect(await create(serving("rival", "two", "shared.test"))).toEqual(OWNED);
  });

  test("is free within 2 s of the deletion of its only object", async () => {
    expect(await create(serving("only", "one", "only.c.test"))).toEqual([]);
    await remove(serving("only", "one"));
    await sleep(FREE_MS);
    expect(await create(serving("next", "two", "*.c.test"))).toEqual([]);
  });

  test.each([
    ["one host", () => "a"],
    ["a wildcard and its hosts", (at) => (at % 2 === 0 ? "*" : `host-${at}`)],
  ])("goes to one namespace when simultaneous writes take %s", async (title, labelOf) => {
    for (let round = 0; round < ROUNDS / 20; round++) {
      const domain = `${title.length}-${round}`;
      const verdicts = await Promise.all(
        racers((name, replica, at) =>
          create(serving(`${name}-${domain}`, replica, `${labelOf(at)}.${domain}.test`)),
        ),
      );
      const winners = verdicts.flatMap((ids, at) => (ids.length === 0 ? REPLICAS[at % 2] : []));
      expect(new Set(winners).size, JSON.stringify(verdicts)).toBe(1);
    }
  });
});

// These two wait side by side, since one has to let a minute pass.
test.concurrent(`of simultaneous creates exactly one is stored, in ${ROUNDS} rounds`, async () => {
  const won = await race(ROUNDS, (round) =>
    racers((name, replica) => create(hosting(`${name}-${round}`, replica, `race-${round}`))),
  );
  const { items } = succeeded(await cluster.api("/apis/test.example/v1/things"));
  const stored = items.flatMap(({ spec }) => spec.hosts ?? []).filter((host) => host.startsWith("race-"));
  expect([won, stored.length, new Set(stored).size]).toEqual([ROUNDS, ROUNDS, ROUNDS]);
  for (const server of Object.values(servers))
    expect(
      await metric(server, 'decisions_total{kind="Thing",operation="CREATE",verdict="allowed"}'),
    ).toBeGreaterThan(ROUNDS / 100);
});

test.concurrent("the value of a failed write is free for anyone within a minute, and its claim is deleted", async () => {
  await sleep(abandonedAt + 55_000 - performance.now());
  expect(await create(hosting("patient", "two", "abandoned"))).toEqual([]);
  expect(await claimsOf("retried")).toHaveLength(1);
  await until(
    "the claim to be deleted",
    async () => {
      await sleep(1000);
      return (await claimsOf("retried")).length === 0;
    },
    60,
  );
  expect(await create(hosting("rival", "two", "retried"))).toEqual(TAKEN);
});

test("so it is of updates, of writes that want several values in any order, and of a value that was just set free", async () => {
  const rounds = Math.ceil(ROUNDS / 20);
  await Promise.all(racers((name, replica) => create(hosting(name, replica))));
  const update = async (name, replica, hosts) =>
    refusedBy(await cluster.patch(hosting(name, replica), { spec: { hosts } }));
  const shuffled = (round, at) =>
    ["a", "b", "c", "d"].map((_, index, all) => `${all[(index + at) % 4]}-${round}`);
  const handOver = async () => {
    await Promise.all(racers((name, replica) => update(name, replica, [])));
    return racers((name, replica) => update(name, replica, ["relay"]));
  };
  expect([
    await race(rounds, (round) => racers((name, replica, at) => update(name, replica, shuffled(round, at)))),
    await race(rounds, handOver),
  ]).toEqual([rounds, rounds]);
});
