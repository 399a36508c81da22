// A cache that is behind allows nothing on its own word, and confirming a large one stays cheap.
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { crdOf } from "../support/crds.js";
import { validatorsModule } from "../support/files.js";
import { aSecret, aThing } from "../support/lookup-rules.js";
import { review } from "../support/objects.js";
import { until } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { startApiProxy } from "./support/api-proxy.js";
import { pathOf, startCluster, succeeded } from "./support/cluster.js";
import { accountToken, grantRights, inParallel, metric, untilReady } from "./support/reading-server.js";

const MANY = Number(process.env.CACHED_OBJECTS ?? 1500);
const FLAGS = [
  "--no-built-in",
  `--validators=${validatorsModule(`
    const core = (kind) => ({ group: "", versions: ["v1"], kind, resource: kind.toLowerCase() + "s" });
    export default f.defineValidator({ group: "test.example", versions: ["v1"], kind: "Thing", resource: "things", scope: "Namespaced",
      schema: z.object({ spec: z.object({ secret: z.string(), team: z.string() }) }),
      rules: ({ spec }, { objects }) => ({
        secret: f.when(f.isSet(spec.secret), f.must(objects.named(core("Secret"), spec.secret).exists(), "m")),
        team: f.when(f.isSet(spec.team),
          f.must(objects.withKey(core("ConfigMap"), (one) => f.entry(one.metadata.labels, "team"), spec.team).exists(), "m")),
      }) });`)}`,
];

let cluster;
let token;
const proxies = [];

const store = async (object) => succeeded(await cluster.create(object));
const remove = async (object) => succeeded(await cluster.api(pathOf(object), { method: "DELETE" }));
const ofTeam = (team) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: team, labels: { team } },
});

beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installCrd(crdOf("Thing"));
  token = await accountToken(cluster);
  await grantRights(cluster, FLAGS);
  await inParallel(MANY, (at) => store(ofTeam(`team-${at}`)));
}, 1_200_000);
afterAll(async () => {
  for (const proxy of proxies) proxy.close();
  await cluster?.stop();
});

async function startReplica() {
  const proxy = await startApiProxy(cluster, token);
  proxies.push(proxy);
  const server = await startServer([...FLAGS, `--kubeconfig=${proxy.kubeconfig}`]);
  await untilReady(server);
  return {
    ...server,
    proxy,
    /** 200 for a write that is allowed. */
    codeOf: async (spec) =>
      (await server.post(review(aThing("a", spec, "default")))).json.response.status?.code ?? 200,
    age: () => metric(server, 'cache_age_seconds{resource="secrets"}'),
  };
}

test("a miss by key in a large cache is confirmed without a list of it", async () => {
  const { proxy, codeOf, stop } = await startReplica();
  // The replica's own watch goes silent, so only a confirmation can find the new object.
  proxy.hold(false);
  await store(ofTeam("new"));
  await store(aSecret("so-that-the-last-change-is-of-another-kind"));
  proxy.urls.length = 0;
  const codes = await Promise.all([...Array(50).fill("none"), "new"].map((team) => codeOf({ team })));
  expect(codes).toEqual([...Array(50).fill(422), 200]);
  expect(proxy.urls.filter((url) => /configmaps\?limit=(?!1&)/.test(url))).toEqual([]);
  await stop("SIGKILL");
});

// These wait side by side, since each has to let half a minute pass.
test.concurrent("after a pause of the process, old events do not make a cache count as current", async () => {
  const [busy, ...gone] = await Promise.all(
    [aSecret("busy"), aSecret("paused"), ofTeam("paused")].map(store),
  );
  const { pid, proxy, codeOf, age } = await startReplica();
  process.kill(pid, "SIGSTOP");
  // These wait in the socket, and are the first that the process reads afterwards.
  await cluster.patch(busy, { metadata: { labels: { a: "b" } } });
  await sleep(500);
  proxy.hold();
  for (const object of gone) await remove(object);
  await sleep(31_000);
  proxy.hold(false);
  const codes = Promise.all([
    codeOf({ secret: "paused" }),
    codeOf({ team: "paused" }),
    codeOf({ secret: "busy", team: "team-1" }),
  ]);
  process.kill(pid, "SIGCONT");
  expect(await codes).toEqual([422, 422, 200]);
  await until("the cache to be current again", async () => (await age()) < 30);
});

test.concurrent("a watch that trickles is noticed, and the cache is listed anew", async () => {
  const [noisy, gone] = await Promise.all([aSecret("noisy"), aSecret("trickled")].map(store));
  const { proxy, codeOf, age } = await startReplica();
  proxy.trickleMs = 4000;
  proxy.drop();
  for (let count = 0; count < 100; count++)
    await cluster.patch(noisy, { metadata: { labels: { count: `${count}` } } });
  await remove(gone);
  await until("the cache to age", async () => (await age()) > 30, 40);
  expect(await codeOf({ secret: "trickled" })).toBe(422);
  await until("a new list", async () => (await age()) < 30);
});

test.concurrent("a quiet cache stays current with no further list", async () => {
  const { proxy, age } = await startReplica();
  const ages = [];
  for (let count = 0; count < 70; count++) ages.push(await sleep(500).then(age));
  expect(Math.max(...ages)).toBeLessThan(30);
  expect(proxy.urls.filter((url) => url.startsWith("/api/v1/secrets?limit=250"))).toHaveLength(1);
});
