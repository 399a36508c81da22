// A rule that cannot run says so, and takes no other rule with it.
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { crdOf } from "../support/crds.js";
import { folderWith, ROOT, readText, validatorsModule } from "../support/files.js";
import { aNamespace, aSecret } from "../support/lookup-rules.js";
import { fieldgate, until } from "../support/processes.js";
import { startServer } from "../support/server.js";
import { podSpec, workload } from "../support/workloads.js";
import { startApiProxy } from "./support/api-proxy.js";
import { pathOf, startCluster, succeeded } from "./support/cluster.js";
import { POD_FLAGS, refusedBy } from "./support/enforcers.js";
import {
  accountToken,
  grantRights,
  metric,
  NAMESPACE,
  register,
  untilReady,
} from "./support/reading-server.js";

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

const MODULE = validatorsModule(`
  const { entry, must, not, present } = f;
  const core = (kind) => ({ group: "", versions: ["v1"], kind, resource: kind.toLowerCase() + "s" });
  const custom = (kind, version = "v1") => ({ ...core(kind), group: "example.com", versions: [version], scope: "Namespaced" });
  const schema = z.object({ spec: z.object({ host: z.string(), name: z.string() }) });
  const define = (kind, rules, more) => f.defineValidator({ ...kind, schema, rules, ...more });
  const refersTo = (kind) => ({ spec }, { objects }) => ({ exists: must(objects.named(kind, spec.name).exists(), "m") });
  export default [
    define(custom("Site", "v1beta1"), ({ spec }) => ({ "host-unique": f.uniqueInCluster(spec.host), "host-ok": must(spec.host.endsWith(".example"), "m") })),
    define(custom("Link"), refersTo(custom("Site", "v1beta1"))),
    define(custom("Login"), refersTo(core("Secret")), { namespaces: ["team-a", "team-b"] }),
    define(custom("Order"), refersTo(custom("Converted", "v2"))),
    define(custom("Database"), ({ metadata }) => ({ protected: f.onDelete(must(not(present(entry(metadata.labels, "protected"))), "m")) })),
    define(core("Pod"), ({ metadata }, { objects }) => ({ "exec-label": f.onConnect(["exec", "attach"],
      must(not(objects.named(core("Pod"), metadata.name).exists((pod) => entry(pod.metadata.labels, "exec").eq("false"))), "m")) })),
  ];`);
const RECIPE = /## A CRD cannot be deleted.*?```ts\n(.*?)```/s.exec(
  readText(ROOT, "docs/writing-rules/cookbook.md"),
)[1];
const FLAGS = [
  "--no-built-in",
  `--validators=${MODULE}`,
  `--validators=${join(folderWith({ "recipe.ts": RECIPE }), "recipe.ts")}`,
];

let cluster;
let proxy;
let server;

async function startReplica() {
  server = await startServer([...FLAGS, `--kubeconfig=${proxy.kubeconfig}`]);
  await untilReady(server);
  await register(cluster, server, FLAGS);
  await until("the registration", async () => {
    await cluster.create(custom("Link", "probe", {}), { dryRun: true });
    return server.output.logs.some(({ name }) => name === "probe");
  });
}

function crdWith(kind, ...versions) {
  const crd = crdOf(kind, undefined, { group: "example.com" });
  const [first] = crd.spec.versions;
  return {
    ...crd,
    spec: { ...crd.spec, versions: versions.map((name) => ({ ...first, name, storage: name === "v1" })) },
  };
}

beforeAll(async () => {
  cluster = await startCluster(POD_FLAGS);
  for (const kind of ["Link", "Login", "Order", "Database"]) await cluster.installCrd(crdWith(kind, "v1"));
  await cluster.installCrd(crdWith("Site", "v1", "v1beta1"));
  await cluster.installCrd(crdWith("Converted", "v1", "v2"));
  for (const name of ["team-a", "team-b"])
    await cluster.api("/api/v1/namespaces", { body: aNamespace(name) });
  proxy = await startApiProxy(cluster, await accountToken(cluster));
  await grantRights(cluster, FLAGS);
  await startReplica();
});
afterAll(async () => {
  proxy?.close();
  await cluster?.stop();
});

const custom = (kind, name, spec, metadata) => ({
  apiVersion: "example.com/v1",
  kind,
  metadata: { name, ...metadata },
  spec,
});
const verdict = async (object) => refusedBy(await cluster.create(object, { dryRun: true }));
const changeCrd = async (name, spec) =>
  succeeded(
    await cluster.api(`${CRDS}/${name}.example.com`, {
      method: "PATCH",
      type: "application/merge-patch+json",
      body: { spec },
    }),
  );

/** The 30 s are a promise, so this waits no longer. */
const untilUnenforced = (expected) =>
  until(
    `the gauge to show ${expected}`,
    async () => {
      const series = [
        ...(await server.metrics()).matchAll(
          /^fieldgate_unenforced_rules{kind="(.*)",reason="(.*)"} ([1-9]\d*)/gm,
        ),
      ];
      const shown = series.map((match) => match.slice(1).join(" "));
      if (`${shown.sort()}` !== `${expected}`) throw new Error(`${shown}`);
      return true;
    },
    30,
  );

test("a server that may not read its registration says that it cannot tell", async () => {
  await server.logged(({ msg }) => /cannot tell whether the rules are enforced: .*forbidden/.test(msg));
  expect(await metric(server, "enforcement_unknown")).toBe(1);
  await cluster.must([
    "create",
    "clusterrole",
    "own",
    "--verb=get",
    "--resource=validatingwebhookconfigurations",
    "--resource-name=fieldgate",
  ]);
  await cluster.must([
    "create",
    "clusterrolebinding",
    "own",
    "--clusterrole=own",
    `--serviceaccount=${NAMESPACE}:fieldgate`,
  ]);
  await until("the comparison", async () => (await metric(server, "enforcement_unknown")) === 0);
  await untilUnenforced([]);
});

test("a registration that is deleted is noticed, and so is its return", async () => {
  await cluster.must(["delete", "validatingwebhookconfiguration", "fieldgate"]);
  const rules = { CustomResourceDefinition: 1, Database: 1, Link: 1, Login: 1, Order: 1, Pod: 1, Site: 2 };
  await untilUnenforced(Object.entries(rules).map(([kind, count]) => `${kind} unregistered ${count}`));
  await register(cluster, server, FLAGS);
  await untilUnenforced([]);
  await server.logged(({ msg, kind }) => msg === "rules are enforced again" && kind === "Site");
});

test("a rule on exec finds its own Pod, also one that the cache has not seen", async () => {
  proxy.hold();
  for (const exec of ["true", "false"])
    succeeded(await cluster.create(workload("Pod", podSpec(), { name: exec, labels: { exec } })));
  const connect = async (name, how) =>
    (await cluster.api(`/api/v1/namespaces/default/pods/${name}/${how}?stdout=true`, { body: {} })).json
      .message;
  const messages = [
    await connect("false", "exec"),
    await connect("false", "attach"),
    await connect("true", "exec"),
  ];
  proxy.release();
  expect(messages).toEqual(
    ["[exec-label]", "[exec-label]", "does not have a host"].map((text) => expect.stringContaining(text)),
  );
});

test("the cookbook's recipe keeps a CRD while it has a protected object", async () => {
  const database = succeeded(
    await cluster.create(custom("Database", "orders", {}, { labels: { protected: "yes" } })),
  );
  const remove = async (path) => refusedBy(await cluster.api(`${path}?dryRun=All`, { method: "DELETE" }));
  await until(
    "the cache",
    async () => (await metric(server, 'cache_objects{resource="databases.example.com"}')) === 1,
  );
  const paths = [pathOf(database), `${CRDS}/databases.example.com`, `${CRDS}/links.example.com`];
  expect(await Promise.all(paths.map(remove))).toEqual([["protected"], ["crd-in-use"], []]);
  succeeded(await cluster.patch(database, { metadata: { labels: null } }));
  expect(await remove(paths[1])).toEqual([]);
});

test("a kind whose version is no longer served is not taken for empty", async () => {
  succeeded(await cluster.create(custom("Site", "first", { host: "a.example" }), { as: "seeder" }));
  await cluster.untilRefused(custom("Site", "second", { host: "a.example" }), "host-unique");
  const [v1, v1beta1] = crdWith("Site", "v1", "v1beta1").spec.versions;
  await changeCrd("sites", { versions: [v1, { ...v1beta1, served: false }] });
  await untilUnenforced(["Site lookup-failing 1", "Site version-not-served 2"]);
  const cause = "a rule names Site in v1beta1, and the cluster serves it only in v1";
  expect(await server.logged(({ reason }) => reason === "version-not-served")).toMatchObject({
    level: "warn",
    kind: "Site",
    rules: ["host-unique", "host-ok"],
    detail: cause,
  });
  expect((await cluster.create(custom("Site", "second", { host: "a.example" }))).json.message).toContain(
    cause,
  );
  // Whether an object exists is the same in every version.
  expect([
    await verdict(custom("Link", "a", { name: "first" })),
    await verdict(custom("Link", "a", { name: "none" })),
  ]).toEqual([[], ["exists"]]);
  expect(await fieldgate(["audit", `--kubeconfig=${cluster.config}`, ...FLAGS])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});

test("once the CRD drops that version nothing is sent, and that is still said", async () => {
  await changeCrd("sites", { versions: crdWith("Site", "v1").spec.versions });
  await cluster.untilAnswers(custom("Site", "bad", { host: "bad" }), ({ status }) => status === 201);
  expect(await metric(server, 'unenforced_rules{kind="Site",reason="version-not-served"}')).toBe(2);
  await changeCrd("sites", { versions: crdWith("Site", "v1", "v1beta1").spec.versions });
  await untilUnenforced([]);
});

test("with a role gone and a conversion webhook down, a new replica turns ready, and only their rules fail", async () => {
  // A namespace's roles go with it.
  await cluster.must(["delete", "-n", "team-b", "role,rolebinding", "--all"]);
  succeeded(await cluster.create(custom("Converted", "a", {})));
  succeeded(await cluster.create(aSecret("key", "team-a")));
  // Its certificate is not trusted, so every call of it fails.
  const webhook = { conversionReviewVersions: ["v1"], clientConfig: { url: server.url } };
  await changeCrd("converteds", { conversion: { strategy: "Webhook", webhook } });
  await until(
    "lists to fail",
    async () => (await cluster.api("/apis/example.com/v2/converteds")).status >= 400,
  );
  await startReplica();

  const login = (name, namespace) => custom("Login", "a", { name }, { namespace });
  expect([await verdict(login("key", "team-a")), await verdict(login("none", "team-a"))]).toEqual([
    [],
    ["exists"],
  ]);
  expect(await verdict(custom("Site", "new", { host: "b.example" }))).toEqual([]);
  for (const [object, cause] of [
    [login("key", "team-b"), "lacks the right to list secrets in the namespace team-b"],
    [custom("Order", "a", { name: "a" }), "cannot list converteds.example.com"],
  ])
    expect((await cluster.create(object)).json).toMatchObject({
      code: 500,
      message: expect.stringContaining(cause),
    });
  await untilUnenforced(["Login lookup-failing 1", "Order lookup-failing 1"]);
});
