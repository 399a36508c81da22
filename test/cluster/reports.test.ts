// `audit --watch --reports` beside Kubernetes' own controllers, with no right beyond what `manifests audit-role` prints.
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { crdOf } from "../support/crds.js";
import { ROOT, readText, validatorsModule } from "../support/files.js";
import { aNamespace, aSecret, aThing } from "../support/lookup-rules.js";
import { container, deployment, HOUSE_RULES, override } from "../support/overrides.js";
import { fieldgate, until } from "../support/processes.js";
import { startProcess, startServer } from "../support/server.js";
import { startApiProxy } from "./support/api-proxy.js";
import { pathOf, startCluster, succeeded } from "./support/cluster.js";
import { startControllers } from "./support/controllers.js";
import {
  accountToken,
  applyManifests,
  inParallel,
  metric,
  NAMESPACE,
  untilReady,
} from "./support/reading-server.js";
import { installReportCrds, REPORTS, reportWrites, storedReports } from "./support/reports.js";

const HOUSE = `--validators=${validatorsModule(`export default ${HOUSE_RULES};`)}`;
const OTHERS = `--validators=${validatorsModule(`
  const core = (kind) => ({ group: "", versions: ["v1"], kind, resource: kind.toLowerCase() + "s" });
  const Thing = { group: "test.example", versions: ["v1"], scope: "Namespaced", kind: "Thing", resource: "things" };
  export const things = f.defineValidator({ ...Thing,
    schema: z.object({ spec: z.object({ config: z.string(), ranges: z.array(z.string()), host: z.string() }) }),
    rules: ({ spec }, { objects }) => ({
      config: f.when(f.isSet(spec.config), f.must(objects.named(core("ConfigMap"), spec.config).exists(), "must exist")),
      host: f.uniqueInCluster(spec.host),
      range: f.cidr(f.each(spec.ranges)),
    }) });
  export const secrets = f.defineValidator({ ...core("Secret"), namespaces: ["team-a"],
    schema: z.object({ data: z.record(z.string(), z.string()) }),
    rules: ({ data }) => ({
      long: f.must(f.eachEntry(data).value.size().atLeast(100), "is too short"),
      telling: f.rule({ description: "Tells.", reads: { data }, check: ({ data }, { at }) => f.fieldError.forbidden(at.data, data.key) }),
      throwing: f.rule({ description: "Throws.", reads: { data }, check: ({ data }) => JSON.parse(atob(data.key)) }),
    }) });
  export const namespaces = f.defineValidator({ ...core("Namespace"), namespaces: ["odd"], schema: z.object({}),
    rules: ({ metadata }) => ({ owner: f.required(f.entry(metadata.labels, "owner")) }) });`)}`;
const RULES = ["--no-built-in", HOUSE, OTHERS];
const OVERRIDES = "/apis/config.fieldgate/v1alpha1/ruleoverrides";
const ROLE = "/apis/rbac.authorization.k8s.io/v1/clusterroles/fieldgate-audit";
const WITHIN = { timeout: 10_000, interval: 200 };

let cluster;
let stopControllers;
let proxy;
let audit;

async function restart(...flags) {
  await audit?.stop();
  const where = [`--kubeconfig=${proxy.kubeconfig}`, "--host=127.0.0.1", "--probe-port=0"];
  const started = await startProcess([
    "audit",
    "--watch",
    "--reports",
    ...where,
    ...(flags.includes(HOUSE) ? [] : RULES),
    ...flags,
  ]);
  audit = { ...started, metrics: async () => (await started.probe("/metrics")).text() };
  await untilReady(audit);
}

const once = (...flags) =>
  fieldgate(["audit", "--reports", `--kubeconfig=${proxy.kubeconfig}`, ...RULES, ...flags]);
const grant = () => applyManifests(cluster, ["audit-role", "--watch", "--reports", ...RULES]);
const create = async (object) => succeeded(await cluster.create(object));
const patch = async (object, body) => succeeded(await cluster.patch(object, body));
const remove = async (object, query = "") =>
  succeeded(await cluster.api(pathOf(object) + query, { method: "DELETE" }));
const podsOf = async (name) => succeeded(await cluster.api(`/api/v1/pods?labelSelector=of=${name}`)).items;
const reportOn = async (name) => (await storedReports(cluster)).find(({ scope }) => scope.name === name);
const reportPath = ({ metadata }) => `${REPORTS}/namespaces/${metadata.namespace}/reports/${metadata.name}`;

/** `Kind: result rule, ...` for each report on an object whose name starts so. */
async function reported(prefix) {
  return (await storedReports(cluster))
    .filter(({ scope }) => scope.name.startsWith(prefix))
    .map(
      ({ scope, results }) =>
        `${scope.kind}: ${results.map(({ result, rule }) => `${result} ${rule}`).join(", ")}`,
    )
    .sort();
}
const untilReported = (prefix, expected) => expect.poll(() => reported(prefix), WITHIN).toEqual(expected);

/** It waits past the next pass and the first retry, so that a stray write is counted too. */
async function writesDuring(work) {
  const before = await reportWrites(cluster);
  await work();
  await sleep(1500);
  return (await reportWrites(cluster)) - before;
}

function app(name, containers, replicas = 2) {
  const object = deployment(containers, { name, labels: { of: name } });
  return { ...object, spec: { ...object.spec, replicas } };
}
const WEB = app("web", [container("a", { tty: true }), container("b", { tty: true, stdin: true })]);
const OF_WEB = ["Deployment: fail tty, fail tty, warn stdin"];
const badThing = (name, namespace = "team-a") => aThing(name, { ranges: ["bad"] }, namespace);

beforeAll(async () => {
  cluster = await startCluster();
  for (const name of ["team-a", "team-b", "odd"])
    succeeded(await cluster.api("/api/v1/namespaces", { body: aNamespace(name) }));
  proxy = await startApiProxy(cluster, await accountToken(cluster));
  await applyManifests(cluster, ["crd"]);
  await cluster.installCrd(crdOf("Thing"));
  await grant();
  const binding = ["--clusterrole=fieldgate-audit", `--serviceaccount=${NAMESPACE}:fieldgate`];
  await cluster.must(["create", "clusterrolebinding", "audit", ...binding]);
});
afterAll(async () => {
  stopControllers?.();
  proxy?.close();
  await cluster?.stop();
});

// One cluster lives through these in order.
test("without the CRDs, the error says what to install", async () => {
  const error = {
    code: 2,
    stderr: expect.stringMatching(/CRDs reports.openreports.io and clusterreports.* https:/),
  };
  expect(await once()).toMatchObject(error);
  expect(await once("--watch", "--host=127.0.0.1", "--probe-port=0")).toMatchObject(error);
  await installReportCrds(cluster);
  stopControllers = startControllers(
    cluster,
    "deployment,replicaset,serviceaccount,garbagecollector,namespace",
  );
});

test("the first pass reports each violation once, and two containers stay two results", async () => {
  const { metadata } = await create(WEB);
  await create(app("good", [container("a")]));
  await until("the Pods", async () => (await podsOf("web")).length === 2);
  expect(await writesDuring(restart)).toBe(2);
  expect(await reported("")).toEqual([...OF_WEB, "Namespace: fail owner"]);
  const result = (at) => ({
    source: "fieldgate",
    rule: "tty",
    severity: "high",
    message: `spec.template.spec.containers[${at}].tty: Invalid value: true: must not be true`,
    properties: { field: `spec.template.spec.containers[${at}].tty` },
  });
  expect(await reportOn("web")).toMatchObject({
    scope: { apiVersion: "apps/v1", kind: "Deployment", namespace: "team-a", name: "web", uid: metadata.uid },
    summary: { pass: 0, fail: 2, warn: 1, error: 0, skip: 0 },
    results: [result(0), result(1), { rule: "stdin" }],
  });
  expect((await reportOn("odd")).kind).toBe("ClusterReport");
  expect(
    await metric(audit, 'audit_violations{rule="tty",kind="Deployment",namespace="team-a",outcome="denied"}'),
  ).toBe(2);
  const lastPass = await metric(audit, 'audit_last_pass_timestamp_seconds{kind="Pod",group=""}');
  expect(Math.abs(Date.now() / 1000 - lastPass)).toBeLessThan(60);
  await audit.logged(
    ({ msg, name, rules }) => msg === "violations" && name === "web" && rules.includes("tty"),
  );
});

test("a restart, a single pass, a new list and changes that alter no verdict write nothing", async () => {
  const writes = await writesDuring(async () => {
    await restart();
    expect(await once()).toMatchObject({ code: 1, stderr: "reports: 0 created, 0 updated, 0 deleted\n" });
    proxy.expire();
    await patch(WEB, { metadata: { labels: { a: "b" } }, spec: { replicas: 3 } });
    await until("the third Pod", async () => (await podsOf("web")).length === 3);
    await remove({ ...(await podsOf("web"))[0], apiVersion: "v1", kind: "Pod" });
    await patch(WEB, { spec: { template: { metadata: { annotations: { restarted: "now" } } } } });
  });
  expect(writes).toBe(0);
});

test("a new violation writes one report, and so do a second one and their mending", async () => {
  const thing = await create(aThing("one", {}, "team-a"));
  for (const ranges of [["bad"], ["bad", "worse"], []]) {
    const expected = ranges.length > 0 ? [`Thing: ${ranges.map(() => "fail range").join(", ")}`] : [];
    expect(
      await writesDuring(() => patch(thing, { spec: { ranges } }).then(() => untilReported("one", expected))),
    ).toBe(1);
  }
  expect(await audit.metrics()).not.toContain('rule="range"');
});

test("an object is judged again when one that it refers to comes, changes or goes", async () => {
  const config = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "c", namespace: "team-a" } };
  await create(aThing("ref-a", { config: "c", host: "h" }, "team-a"));
  await untilReported("ref", ["Thing: fail config"]);
  await create(config);
  const rival = await create(aThing("ref-b", { host: "h" }, "team-b"));
  await untilReported("ref", ["Thing: fail host", "Thing: fail host"]);
  await patch(rival, { spec: { host: "other" } });
  await remove(config);
  await untilReported("ref", ["Thing: fail config"]);
});

test("what an override excuses is marked, until it expires", async () => {
  const store = async (name, spec) => succeeded(await cluster.api(OVERRIDES, { body: override(name, spec) }));
  const expires = new Date(Date.now() + 6000).toISOString();
  await store("brief", { rules: ["tty"], match: { containers: ["b"] }, action: "Skip", expires });
  await untilReported("web", ["Deployment: fail tty, warn stdin, skip tty"]);
  expect((await reportOn("web")).results[2].properties.overrides).toBe("brief");
  await untilReported("web", OF_WEB);
  await store("off", { rules: ["tty", "stdin"], action: "Skip" });
  await untilReported("web", []);
  await store("strict", { rules: ["grace"], match: { labels: { of: "good" } }, params: { maxGrace: 1 } });
  await untilReported("good", ["Deployment: fail grace"]);
  await cluster.api(OVERRIDES, { method: "DELETE" });
  await untilReported("good", []);
  await untilReported("web", OF_WEB);
});

test("a violation that only Pods have is reported on the oldest of them", async () => {
  const pods = (await podsOf("good")).map((one) => ({ ...one, apiVersion: "v1", kind: "Pod" }));
  for (const pod of pods)
    await patch(pod, { spec: { containers: [{ ...pod.spec.containers[0], image: "evil:1" }] } });
  await sleep(1000);
  await untilReported("good", ["Pod: fail registry"]);
  const [first, second] = pods.sort((a, b) =>
    a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp),
  );
  expect(await reportOn(first.metadata.name)).toBeDefined();
  await remove(first);
  await expect.poll(() => reportOn(second.metadata.name), WITHIN).toBeDefined();
  await remove(second);
  await untilReported("good", []);
});

test("10,000 violations are sorted and cut, and no value of a Secret appears", async () => {
  const huge = await create(
    aThing(
      "huge",
      { ranges: Array.from({ length: 10_000 }, (_, at) => `<${"&".repeat(10)}${at}>`) },
      "team-a",
    ),
  );
  const secret = await create(aSecret("secret", "team-a"));
  await untilReported("secret", ["Secret: fail long, fail telling, error throwing"]);
  const report = await until("the report", () => reportOn("huge"));
  expect(Buffer.byteLength((await cluster.api(reportPath(report))).text)).toSatisfy(
    (size) => size > 400 * 1024 && size <= 512 * 1024,
  );
  expect(report.results.map(({ properties }) => properties.field)).toEqual(
    report.results.map((_, at) => `spec.ranges[${at}]`),
  );
  expect(report.summary.fail).toBe(report.results.length);
  expect(Number(report.metadata.annotations["fieldgate/results-cut"])).toBe(10_000 - report.results.length);
  expect(JSON.stringify([await reportOn("secret"), audit.output])).not.toMatch(
    new RegExp(`hunter2|${btoa("hunter2").slice(0, 8)}`),
  );
  await Promise.all([remove(huge), remove(secret)]);
  await untilReported("huge", []);
});

test("a report that someone changes or deletes is put right, and others' reports are left alone", async () => {
  const report = await reportOn("web");
  const foreign = {
    ...report,
    metadata: {
      name: "foreign",
      namespace: "team-a",
      labels: { ...report.metadata.labels, "app.kubernetes.io/instance": "other" },
    },
    scope: { ...report.scope, name: "foreign" },
  };
  await create(foreign);
  await patch({ ...report }, { results: [] });
  await untilReported("web", OF_WEB);
  await remove(report);
  await untilReported("web", OF_WEB);
  await restart();
  await remove(foreign);
});

test("an object that is deleted while the watch lags starts no loop with the garbage collector", async () => {
  const thing = await create(badThing("doomed"));
  await untilReported("doomed", ["Thing: fail range"]);
  proxy.hold(true, "/things");
  const writes = await writesDuring(async () => {
    await remove(thing);
    await untilReported("doomed", []);
    await sleep(3000);
  });
  proxy.release();
  expect(writes, "the collector's own deletion").toBe(1);
});

test("a report is not deleted on the word of a lagging watch, and every deletion has preconditions", async () => {
  proxy.hold(true, "/things");
  await create(badThing("unseen"));
  const writes = await writesDuring(async () => {
    expect((await once()).stderr).toContain("1 created");
    await sleep(2000);
  });
  proxy.release();
  expect([writes, await reported("unseen")]).toEqual([1, ["Thing: fail range"]]);
  const deletions = proxy.writes
    .filter(({ method }) => method === "DELETE")
    .map(({ body }) => Object.keys(JSON.parse(body).preconditions).join());
  expect([...new Set(deletions)]).toEqual(["uid,resourceVersion"]);
});

test.each(["", "?propagationPolicy=Foreground"])(
  "deleting a workload with %j never reports its Pods",
  async (query) => {
    const brief = await create(app("brief", [container("a", { tty: true })]));
    await until("the Pods", async () => (await podsOf("brief")).length === 2);
    await untilReported("brief", ["Deployment: fail tty"]);
    const created = () => proxy.writes.filter(({ method }) => method === "POST").length;
    const before = created();
    await remove(brief, query);
    await until(
      "the Pods to go",
      async () => (await podsOf("brief")).length === 0 && (await cluster.api(pathOf(brief))).status === 404,
    );
    await untilReported("brief", []);
    await sleep(1000);
    expect(created()).toBe(before);
  },
);

test.each([
  ["things", "Thing"],
  ["configmaps", "ConfigMap"],
])(
  "without the right to list %s, the old reports stay, a metric says so, and the rest goes on",
  async (resource, kind) => {
    const { rules } = succeeded(await cluster.api(ROLE));
    const body = { rules: rules.filter(({ resources }) => !resources.includes(resource)) };
    succeeded(await cluster.api(ROLE, { method: "PATCH", type: "application/merge-patch+json", body }));
    expect(
      await writesDuring(async () => {
        await restart();
        expect(await once()).toMatchObject({ code: 2 });
      }),
    ).toBe(0);
    expect((await audit.metrics()).match(/(?<=audit_kind_failing\{kind=")\w+(?=.* 1$)/gm)).toEqual([kind]);
    const other = await create(app("other", [container("a", { tty: true })], 0));
    await untilReported("other", ["Deployment: fail tty"]);
    await remove(other);
    await grant();
    await expect.poll(audit.metrics, WITHIN).not.toMatch(/^fieldgate_audit_kind_failing.* 1$/m);
    await untilReported("other", []);
    expect(await reported("ref")).toEqual(["Thing: fail config"]);
  },
);

test("writes keep to their rate, wait after a 429, and let a new violation go first", async () => {
  await audit.stop();
  await inParallel(40, (at) => create(badThing(`many-${at}`, "team-b")));
  Object.assign(proxy, { writes: [], throttled: 1 });
  const starting = restart("--write-rate=10");
  await until("the first writes", () => proxy.writes.length > 3);
  await create(badThing("late", "team-b"));
  await starting;
  const [first, second] = proxy.writes;
  expect(second.at - first.at).toBeGreaterThanOrEqual(1000);
  expect(proxy.writes).toHaveLength(42);
  expect(proxy.writes.at(-1).at - second.at).toBeGreaterThan(3800);
  expect(proxy.writes.at(-1).body).toContain("many-");
});

test("reports go when their namespace is exempted, or their rule is turned off or removed", async () => {
  await restart("--exempt-namespace=team-b", "--mode=*/owner=off", "--write-rate=1000");
  expect(await reported("")).toEqual([...OF_WEB, "Thing: fail config", "Thing: fail range"]);
  await restart("--no-built-in", HOUSE);
  expect(await reported("")).toEqual(OF_WEB);
});

test("a kind whose CRD comes later is audited, also after the API server has restarted", async () => {
  await cluster.must(["delete", "crd", "things.test.example"]);
  await restart();
  await cluster.pause();
  await cluster.resume();
  await cluster.installCrd(crdOf("Thing"));
  await create(badThing("fresh"));
  await expect
    .poll(() => reported(""), { timeout: 30_000 })
    .toEqual([...OF_WEB, "Namespace: fail owner", "Thing: fail range"]);
});

test("each metric that the dashboard or an alert names exists", async () => {
  const server = await startServer([...RULES, "--watch-overrides", `--kubeconfig=${cluster.config}`]);
  const types = [...((await server.metrics()) + (await audit.metrics())).matchAll(/^# TYPE (\S+) (\w+)/gm)];
  const exported = types.map(([, name, type]) => (type === "histogram" ? `${name}_bucket` : name));
  const { panels, templating } = JSON.parse(readText(ROOT, "deploy/monitoring/dashboard.json"));
  const alerts = parse(readText(ROOT, "deploy/monitoring/alerts.yaml")).groups.flatMap(({ rules }) => rules);
  const queries = [...panels.flatMap(({ targets = [] }) => targets), ...templating.list, ...alerts];
  const named = queries.flatMap(({ expr, query }) => (expr ?? query).match(/fieldgate_\w+/g) ?? []);
  expect(named.length).toBeGreaterThan(30);
  expect(named.filter((name) => !exported.includes(name))).toEqual([]);
});
