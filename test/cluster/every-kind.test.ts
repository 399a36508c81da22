// `kinds: "*"` and globs of namespaces, on every surface.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { crdOf } from "../support/crds.js";
import { folderWith, validatorsModule } from "../support/files.js";
import { fieldgate, until } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { thing } from "../support/things.js";
import { podSpec, workload } from "../support/workloads.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { ENFORCERS, POD_FLAGS, refusedBy } from "./support/enforcers.js";
import { metric } from "./support/reading-server.js";

const FLAGS = [
  "--no-built-in",
  `--validators=${validatorsModule(`const schema = z.object({});
    const label = (metadata, key) => f.entry(metadata.labels, key);
    export default [
      f.defineValidator({ name: "teams", kinds: "*", namespaces: ["team-*", "shop"], exemptNamespaces: ["*-test"], schema,
        rules: ({ metadata }) => ({ owner: f.required(label(metadata, "owner")) }) }),
      f.defineValidator({ name: "all", kinds: "*", schema, rules: ({ metadata }) => ({
        "no-bad": f.must(f.not(f.present(label(metadata, "bad"))), "m"),
        advice: f.warning(f.must(f.not(f.present(label(metadata, "odd"))), "m")),
        kept: f.onDelete(f.must(f.not(f.present(label(metadata, "kept"))), "m")) }) }),
      f.defineValidator({ group: "", versions: ["v1"], kind: "ConfigMap", resource: "configmaps", exemptNamespaces: ["kube-*"], schema,
        rules: ({ metadata }) => ({ own: f.warning(f.must(f.not(f.present(label(metadata, "odd"))), "m")) }) }),
      f.except({ rule: "owner", namespace: "team-old*" }),
    ];`)}`,
];
const NAMESPACES = ["team-a", "team-a-test", "team-old-1", "shop", "shopping", "my-team-a"];
const BAD = { bad: "" };

const core = (kind, namespace, labels, name = "a") => ({
  apiVersion: "v1",
  kind,
  metadata: { name, namespace, labels },
});
const lease = { ...core("Lease", "team-a", BAD), apiVersion: "coordination.k8s.io/v1" };
const ROLES = "/apis/rbac.authorization.k8s.io/v1/clusterroles";

async function startWithNamespaces() {
  const cluster = await startCluster(POD_FLAGS);
  for (const name of NAMESPACES) await cluster.api("/api/v1/namespaces", { body: { metadata: { name } } });
  return cluster;
}

describe.each(Object.keys(ENFORCERS))("under the %s", (enforcer) => {
  let cluster;
  let server;
  const refusal = async (object, options) =>
    refusedBy(await cluster.create(object, { dryRun: true, ...options }));
  const refusalAt = async (path, metadata, as) =>
    refusedBy(await cluster.api(`${path}?dryRun=All`, { body: { metadata }, as }));
  const CONTROLLER = "system:kube-controller-manager";

  beforeAll(async () => {
    cluster = await startWithNamespaces();
    server = await ENFORCERS[enforcer](cluster, FLAGS);
    await cluster.untilRefused(core("Secret", "team-a"), "owner");
    await cluster.untilRefused(core("Secret", "default", BAD), "no-bad");
  });
  afterAll(() => cluster?.stop());

  test("globs choose the namespaces, for what is in them and for a Namespace itself", async () => {
    const inside = await Promise.all(NAMESPACES.map((name) => refusal(core("ConfigMap", name))));
    const itself = await Promise.all(
      ["team-b", "team-b-test", "team-old-2", "other"].map((name) =>
        refusalAt("/api/v1/namespaces", { name }),
      ),
    );
    expect([inside, itself]).toEqual([
      [["owner"], [], [], ["owner"], [], []],
      [["owner"], [], [], []],
    ]);
  });

  test("a kind that is installed later is judged", async () => {
    await cluster.installCrd(crdOf("Thing"));
    expect(await refusal(thing({}, { name: "a", namespace: "shop" }))).toEqual(["owner"]);
  });

  test("a cluster-scoped object is judged only by the validator that names no namespaces", async () => {
    expect([
      await refusalAt(ROLES, { name: "a" }),
      await refusalAt(ROLES, { name: "a", labels: BAD }),
    ]).toEqual([[], ["no-bad"]]);
  });

  test("a label cannot come in through the status", async () => {
    succeeded(await cluster.create(workload("Pod")));
    const patch = {
      method: "PATCH",
      type: "application/merge-patch+json",
      body: { metadata: { labels: BAD } },
    };
    expect(refusedBy(await cluster.api("/api/v1/namespaces/default/pods/web/status", patch))).toEqual([
      "no-bad",
    ]);
  });

  test("a delete is judged", async () => {
    succeeded(await cluster.create(core("Secret", "default", { kept: "" }, "kept")));
    const path = "/api/v1/namespaces/default/secrets/kept?dryRun=All";
    await until("the refusal", async () =>
      refusedBy(await cluster.api(path, { method: "DELETE" })).includes("kept"),
    );
  });

  test("a kind's own rules and those of every kind each speak once", async () => {
    const warnings = async () =>
      (await cluster.create(core("ConfigMap", "default", { odd: "" }), { dryRun: true })).headers.warning;
    await until("both warnings", async () => (await warnings())?.length > 1);
    expect((await warnings()).map((text) => /\[(\w+)\]"$/.exec(text)[1]).sort()).toEqual(["advice", "own"]);
  });

  test("a user's write of the default ServiceAccount is judged", async () => {
    expect(await refusal(core("ServiceAccount", "team-a", {}, "default"))).toEqual(["owner"]);
  });

  test("what the cluster and fieldgate need is left out, even while the webhook is down", async () => {
    if (server) {
      expect(
        await metric(server, 'decisions_total{kind="*",operation="CREATE",verdict="denied"}'),
      ).toBeGreaterThan(0);
      await server.stop("SIGKILL");
      expect((await cluster.create(core("Secret", "default"), { dryRun: true })).status).toBe(500);
    }
    const event = { ...core("Event", "team-a", BAD), involvedObject: { namespace: "team-a" } };
    const refusals = await Promise.all([
      ...[lease, event, core("Secret", "kube-system", BAD)].map((object) => refusal(object)),
      refusalAt("/api/v1/nodes", { name: "a", labels: BAD }),
      refusalAt("/api/v1/namespaces/team-a/serviceaccounts", { name: "default" }, CONTROLLER),
      refusalAt(ROLES, { name: "a", labels: BAD }, CONTROLLER),
      refusalAt(ROLES, { name: "a", labels: { ...BAD, "app.kubernetes.io/name": "fieldgate" } }),
    ]);
    expect(refusals.flat()).toEqual([]);
    await cluster.must(["auth", "can-i", "get", "pods"]);
    const running = {
      method: "PATCH",
      type: "application/merge-patch+json",
      body: { status: { phase: "Running" } },
    };
    succeeded(await cluster.api("/api/v1/namespaces/default/pods/web/status", running));
  });
});

describe("outside admission", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startWithNamespaces();
  });
  afterAll(() => cluster?.stop());

  test("check and audit find the same", async () => {
    await cluster.installCrd(crdOf("Thing"));
    const objects = [
      ...NAMESPACES.map((name) => core("ConfigMap", name)),
      thing({}, { name: "a", namespace: "default", labels: BAD }),
      workload("Deployment", podSpec(), { namespace: "shop" }),
      lease,
    ];
    for (const object of objects) succeeded(await cluster.create(object));
    succeeded(await cluster.create(core("ServiceAccount", "shop", {}, "default")));
    const all = [...objects, ...NAMESPACES.map((name) => core("Namespace", undefined, {}, name))];
    const files = folderWith(Object.fromEntries(all.map((one, at) => [`${at}.yaml`, one])));
    for (const args of [
      ["check", files],
      ["audit", `--kubeconfig=${cluster.config}`],
    ]) {
      const { violations, problems } = JSON.parse(
        (await fieldgate([...args, "-o", "json", ...FLAGS])).stdout,
      );
      const found = violations.map(
        ({ object, rule }) => `${object.kind} ${object.namespace || object.name} ${rule}`,
      );
      expect([found.sort(), problems]).toEqual([
        [
          "ConfigMap shop owner",
          "ConfigMap team-a owner",
          "Deployment shop owner",
          "Namespace shop owner",
          "Namespace team-a owner",
          "Thing default no-bad",
        ],
        [],
      ]);
    }
  });

  test("the server sees that its registration is whole, until a glob is narrowed", async () => {
    const server = await startServer([...FLAGS, `--kubeconfig=${cluster.config}`]);
    const target = [`--url=${server.url}`, `--ca-file=${server.folder}/ca.crt`];
    const { stdout } = await fieldgate(["manifests", "webhook", ...target, ...FLAGS]);
    const unenforced = () => metric(server, 'unenforced_rules{kind="*",reason="unregistered"}');
    await until("the missing registration to show", async () => (await unenforced()) > 1);
    await cluster.must(["apply", "-f", "-"], stdout);
    await until("the registration to show", async () => (await unenforced()) === 0);
    await cluster.must(["apply", "-f", "-"], stdout.replace("shop|team-.*", "shop"));
    await until("the gap to show", async () => (await unenforced()) === 1);
  });
});
