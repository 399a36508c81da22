import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { crdOf } from "../support/crds.js";
import { aNamespace, aThing, lookupFlags } from "../support/lookup-rules.js";
import { until } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { startApiProxy } from "./support/api-proxy.js";
import { startCluster, succeeded } from "./support/cluster.js";
import {
  accountToken,
  grantRights,
  inParallel,
  NAMESPACE,
  register,
  untilReady,
} from "./support/reading-server.js";

const FLAGS = lookupFlags();
const LEASES = `/apis/coordination.k8s.io/v1/namespaces/${NAMESPACE}/leases`;

let cluster;
let proxy;
beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installCrd(crdOf("Thing"));
  for (const name of ["flood", "calm"]) await cluster.api("/api/v1/namespaces", { body: aNamespace(name) });
  proxy = await startApiProxy(cluster, await accountToken(cluster));
  await grantRights(cluster, FLAGS);
  const server = await startServer([...FLAGS, `--kubeconfig=${proxy.kubeconfig}`]);
  await untilReady(server);
  await register(cluster, server, FLAGS);
  await cluster.untilRefused(aThing("a", { secrets: ["none"] }), "secret-exists");
});
afterEach(() => proxy.release());
afterAll(async () => {
  proxy?.close();
  await cluster?.stop();
});

const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const hosts = (prefix, count) => many(count, (at) => `${prefix}-${at}`);
const create = async (name, values, namespace = "calm") =>
  (await cluster.create(aThing(name, { hosts: values }, namespace))).status;

test.each([
  [1, 64],
  [5, 16],
])(
  "simultaneous creates of one name and %i values get one 201, and otherwise 409",
  async (count, writers) => {
    proxy.delayMs = 10;
    for (const name of hosts(`same-${count}`, 3)) {
      const statuses = await Promise.all(many(writers, () => create(name, hosts(name, count))));
      expect(statuses.sort()).toEqual([201, ...Array(writers - 1).fill(409)]);
    }
  },
);

test("100 values are claimed though each call takes 30 ms more, and so they are by a second try", async () => {
  proxy.delayMs = 30;
  expect([await create("wide", hosts("wide", 100)), await create("taken", [])]).toEqual([201, 201]);
  const retry = () => create("taken", hosts("retried", 100));
  expect([await retry(), await retry()]).toEqual([409, 409]);
});

test("of writes whose values overlap, some are stored, and no value twice", async () => {
  for (const round of hosts("overlap", 10)) {
    // Each shares eight values with all the others, and sorts them among eight of its own.
    const statuses = await Promise.all(
      many(4, (at) => create(`${round}-${at}`, [...hosts(round, 8), ...hosts(`${round}-own${at}`, 8)])),
    );
    expect(statuses.sort()).toEqual([201, 422, 422, 422]);
  }
});

test("a flood refuses no write of another namespace, and no small write of its own", async () => {
  proxy.delayMs = 30;
  let isOver = false;
  const flood = Promise.all(
    many(60, (at) => create(`flood-${at}`, hosts(`flood-${at}`, 100), "flood")),
  ).finally(() => {
    isOver = true;
  });
  const statuses = [];
  for (let at = 0; !isOver || at < 20; at++)
    statuses.push(
      ...(await Promise.all([
        create(`calm-${at}`, hosts(`calm-${at}`, 2)),
        create(`small-${at}`, [`small-${at}`], "flood"),
      ])),
    );
  expect(new Set(statuses)).toEqual(new Set([201]));
  // Otherwise it was no flood.
  expect(await flood).toContain(500);
});

test("old claims are swept many at a time", async () => {
  const labels = {
    "app.kubernetes.io/name": "fieldgate",
    "app.kubernetes.io/component": "claim",
    old: "yes",
  };
  const spec = { holderIdentity: "flood/gone", renewTime: "2020-01-01T00:00:00.000000Z" };
  // One at a time, these would take over three minutes.
  proxy.delayMs = 200;
  await inParallel(1000, async (at) =>
    succeeded(await cluster.api(LEASES, { body: { metadata: { name: `a-${at}`, labels }, spec } })),
  );
  await until(
    "the sweep",
    async () => succeeded(await cluster.api(`${LEASES}?labelSelector=old&limit=1`)).items.length === 0,
    90,
  );
});
