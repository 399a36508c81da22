// `serve --watch-overrides`, with no right beyond what `manifests rbac` prints.
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { validatorsModule } from "../support/files.js";
import { review } from "../support/objects.js";
import { container, deployment, HOUSE_RULES, NAMESPACES, override } from "../support/overrides.js";
import { fieldgate, until } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { startApiProxy } from "./support/api-proxy.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { refusedBy } from "./support/enforcers.js";
import {
  accountToken,
  applyManifests,
  grantRights,
  metric,
  register,
  untilReady,
} from "./support/reading-server.js";

const rulesFlags = (source) => [
  "--no-built-in",
  `--validators=${validatorsModule(`export default ${source};`)}`,
];
const RULES = rulesFlags(HOUSE_RULES);
const FLAGS = [...RULES, "--watch-overrides"];
const OVERRIDES = "/apis/config.fieldgate/v1alpha1/ruleoverrides";
const WITH_TTY = deployment([container("web", { tty: true })]);

let cluster;
let proxy;
let server;
let kubeconfig;

async function replica(flags = FLAGS) {
  const started = await startServer([...flags, `--kubeconfig=${kubeconfig}`, "--shutdown-delay=0"]);
  await untilReady(started);
  return started;
}

const store = (object, options) => cluster.api(OVERRIDES, { body: object, ...options });
const edit = (name, body) =>
  cluster.api(`${OVERRIDES}/${name}`, { method: "PATCH", type: "application/merge-patch+json", body });
const read = async (name) => (await cluster.api(`${OVERRIDES}/${name}`)).json;
const untilAccepted = (name, status) =>
  until(`the status of ${name}`, async () => {
    const object = await read(name);
    const [condition] = object.status.conditions;
    return (
      condition.status === status && condition.observedGeneration === object.metadata.generation && object
    );
  });
const ask = async (one, object = WITH_TTY) => (await one.post(review(object))).json.response;
const untilAllowed = (isAllowed, object = WITH_TTY) =>
  cluster.untilAnswers(object, ({ status }) => status === (isAllowed ? 201 : 422));

beforeAll(async () => {
  cluster = await startCluster();
  for (const body of NAMESPACES) succeeded(await cluster.api("/api/v1/namespaces", { body }));
  const token = await accountToken(cluster);
  kubeconfig = cluster.kubeconfig(token);
  proxy = await startApiProxy(cluster, token);
  await grantRights(cluster, FLAGS);
  server = await startServer([...FLAGS, `--kubeconfig=${proxy.kubeconfig}`]);
});
afterEach(async () => {
  proxy.release();
  await cluster.api(OVERRIDES, { method: "DELETE" });
  await untilAllowed(false);
});
afterAll(async () => {
  proxy?.close();
  await cluster?.stop();
});

test("a replica gives no verdict and is not ready before its first list", async () => {
  await until("the reason", async () =>
    (await (await server.probe("/readyz")).text()).includes("fieldgate manifests crd"),
  );
  expect([(await server.probe("/readyz")).status, (await server.post(review(WITH_TTY))).status]).toEqual([
    503, 503,
  ]);
  await applyManifests(cluster, ["crd"]);
  await untilReady(server);
  await register(cluster, server, FLAGS);
  await cluster.untilRefused(WITH_TTY, "tty");
});

test("an override holds once it is applied, kubectl shows it, and the audit applies it", async () => {
  succeeded(await cluster.create(WITH_TTY, { as: "seeder" }));
  const audit = async (...args) =>
    (await fieldgate(["audit", ...RULES, `--kubeconfig=${cluster.config}`, ...args])).code;
  await cluster.must(
    ["apply", "-f", "-"],
    JSON.stringify(
      override("console", {
        rules: ["tty"],
        match: { namespaces: ["team-*"] },
        action: "Skip",
        expires: "2999-01-01T00:00:00Z",
      }),
    ),
  );
  await untilAccepted("console", "True");
  expect((await cluster.must(["get", "ruleoverrides"])).stdout).toMatch(
    /^NAME +RULES +ACTION +NAMESPACES +EXPIRES +ACCEPTED +AGE\nconsole +\["tty"\] +Skip +\["team-\*"\] +2999-01-01T00:00:00Z +True/,
  );
  expect([await audit(), await audit("--no-cluster-overrides")]).toEqual([0, 1]);
  await cluster.must(["delete", "deployment", "web", "--namespace=team-a"]);
  await untilAllowed(true);
  // This review is judged in another process.
  expect((await ask(server, { ...WITH_TTY, padding: "x".repeat(300_000) })).allowed).toBe(true);

  const { stdout } = await cluster.must(["get", "ruleoverrides", "-oyaml"]);
  expect(
    (await fieldgate(["rules", ...RULES, "--overrides=-", "-n", "team-b"], { input: stdout })).stdout,
  ).toContain("tty (off,");
});

test.each([
  [{ rules: ["ttty"], action: "Skip" }, "spec.rules[0]"],
  [{ params: { maxGrace: "long" } }, "spec.params.maxGrace"],
  [{ match: { namespace: ["shop"] }, action: "Skip" }, "spec.match.namespace"],
  [{ match: { namespaces: null }, action: "Skip" }, "spec.match.namespaces"],
  [{ matches: { namespaces: ["shop"] }, action: "Skip" }, "spec.matches"],
])("%j is refused on write, and ignored if it is stored anyway", async (spec, field) => {
  const { status, json } = await store(override("bad", spec));
  expect([status, json.details.causes.map((cause) => cause.field)]).toEqual([422, [field]]);

  succeeded(await store(override("bad", spec), { as: "seeder" }));
  succeeded(await store(override("good", { rules: ["stdin"], action: "Deny" })));
  expect((await untilAccepted("bad", "False")).status.conditions).toMatchObject([
    { type: "Accepted", reason: "Invalid", message: expect.stringContaining(field) },
  ]);
  await untilAccepted("good", "True");
  expect(
    refusedBy(
      await cluster.create(deployment([container("web", { tty: true, stdin: true })]), { dryRun: true }),
    ),
  ).toEqual(["tty", "stdin"]);
  expect(await metric(server, 'overrides{state="ignored"}')).toBe(1);
  expect((await edit("bad", { metadata: { labels: { still: "editable" } } })).status).toBe(200);
});

test("an override ends at its time, with no write", async () => {
  const ends = Math.ceil(Date.now() / 1000) + 4;
  succeeded(await store(override("brief", { action: "Skip", expires: new Date(ends * 1000).toISOString() })));
  const { metadata } = await untilAccepted("brief", "True");
  expect([
    (await ask(server)).allowed,
    await metric(server, 'override_expiry_timestamp_seconds{override="brief"}'),
  ]).toEqual([true, ends]);
  await sleep(ends * 1000 - Date.now() + 10);
  expect([(await ask(server)).allowed, await metric(server, 'overrides{state="expired"}')]).toEqual([
    false,
    1,
  ]);
  await sleep(500);
  expect((await read("brief")).metadata.resourceVersion).toBe(metadata.resourceVersion);
});

test("a selector follows a namespace's labels, even while the cache lags", async () => {
  succeeded(
    await store(
      override("gold", { match: { namespaceSelector: { matchLabels: { tier: "gold" } } }, action: "Skip" }),
    ),
  );
  await untilAllowed(true);
  const attempt = async (namespace) =>
    refusedBy(await cluster.create({ ...WITH_TTY, metadata: { name: "web", namespace } }, { dryRun: true }));
  proxy.hold();
  succeeded(
    await cluster.api("/api/v1/namespaces", {
      body: { metadata: { name: "new", labels: { tier: "gold" } } },
    }),
  );
  expect([await attempt("new"), await attempt("shop")]).toEqual([[], ["tty"]]);
  await cluster.must(["label", "namespace", "shop", "tier=gold"]);
  expect(await attempt("shop")).toEqual([]);
});

test("while the API server is away the last overrides hold, and grow old", async () => {
  succeeded(await store(override("a", { action: "Skip" })));
  await untilAllowed(true);
  Object.assign(proxy, { calls: "broken" }).hold();
  proxy.expire();
  await until("the age to grow", async () => (await metric(server, "overrides_age_seconds")) > 15);
  expect([(await ask(server)).allowed, (await server.probe("/readyz")).status]).toEqual([true, 200]);
  proxy.release();
  await until("the age to fall", async () => (await metric(server, "overrides_age_seconds")) < 5);
});

test("the admin of a namespace cannot lift a rule", async () => {
  // No controller here fills the role `admin`, so this gives all that it could be filled from.
  const roles = (await cluster.api("/apis/rbac.authorization.k8s.io/v1/clusterroles")).json.items.filter(
    ({ metadata }) => Object.keys(metadata.labels ?? {}).some((label) => label.includes("aggregate-to-")),
  );
  for (const { metadata } of roles)
    await cluster.must([
      "create",
      "rolebinding",
      metadata.name.replaceAll(":", "-"),
      `--clusterrole=${metadata.name}`,
      "--user=tenant",
      "--namespace=team-b",
    ]);
  const may = async (...args) =>
    (await cluster.kubectl(["auth", "can-i", ...args, "--as=tenant", "--namespace=team-b"])).stdout.trim();
  await until("the bindings", async () => (await may("create", "deployments")) === "yes");
  const attempt = (args, input) => cluster.kubectl([...args, "--as=tenant", "--namespace=team-b"], input);
  const refusals = [
    await attempt(["create", "-f", "-"], JSON.stringify(override("mine", { action: "Skip" }))),
    await attempt(["label", "namespace", "team-b", "tier=gold", "--overwrite"]),
  ];
  expect(refusals.map(({ stderr }) => stderr)).toEqual(
    Array(2).fill(expect.stringContaining("is forbidden")),
  );
});

test("replicas with different rules do not fight over a status, and write nothing at rest", async () => {
  succeeded(await store(override("a", { rules: ["tty"], action: "Warn" })));
  await untilAccepted("a", "True");
  const other = await replica([
    ...rulesFlags(HOUSE_RULES.replace("tty: f", "renamed: f")),
    "--watch-overrides",
  ]);
  const { metadata } = await untilAccepted("a", "False");
  proxy.urls.length = 0;
  await sleep(3000);
  expect([
    (await read("a")).metadata.resourceVersion,
    proxy.urls.filter((url) => url.endsWith("/status")),
  ]).toEqual([metadata.resourceVersion, []]);
  await other.stop();
});

test("three replicas, with restarts, agree through 100 creates, edits and deletes", async () => {
  const replicas = await Promise.all([0, 1, 2].map(() => replica()));
  const shownBy = async (one) =>
    /at most (\d+)/.exec(
      (await ask(one, deployment([container("a")], { spec: { terminationGracePeriodSeconds: 9999 } }))).status
        .message,
    )[1];
  for (let step = 0; step < 100; step++) {
    const [spec, change] = [
      { params: { maxGrace: 100 + step } },
      ["create", "edit", "edit", "delete"][step % 4],
    ];
    if (change === "delete") succeeded(await cluster.api(`${OVERRIDES}/moving`, { method: "DELETE" }));
    else succeeded(await (change === "create" ? store(override("moving", spec)) : edit("moving", { spec })));
    const expected = change === "delete" ? "60" : `${100 + step}`;
    if (step % 17 === 9) {
      await replicas[step % 3].stop("SIGKILL");
      replicas[step % 3] = await replica();
      expect(await shownBy(replicas[step % 3])).toBe(expected);
    }
    for (const one of replicas) await until(`step ${step}`, async () => (await shownBy(one)) === expected);
  }
  await Promise.all(replicas.map((one) => one.stop()));
});

test("a server that is down never stops an override from being deleted", async () => {
  const held = override("held", { action: "Skip" });
  succeeded(await store({ ...held, metadata: { name: "held", finalizers: ["example.com/hold"] } }));
  await server.stop("SIGKILL");
  succeeded(await cluster.api(`${OVERRIDES}/held`, { method: "DELETE" }));
  succeeded(await edit("held", { metadata: { finalizers: null } }));
  expect((await read("held")).code).toBe(404);
  await register(cluster, await replica(), FLAGS);
});
