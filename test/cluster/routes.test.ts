// Every way to change a guarded field, to delete and to connect, under the webhook and under the policies.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { crdOf } from "../support/crds.js";
import { validatorsModule } from "../support/files.js";
import { named, RANGES_ANNOTATION, service } from "../support/objects.js";
import { until } from "../support/processes.js";
import { POD_PATHS, podSpec, workload } from "../support/workloads.js";
import { pathOf, startCluster, succeeded } from "./support/cluster.js";
import { ENFORCERS, POD_FLAGS, refusedBy } from "./support/enforcers.js";

const MODULE = validatorsModule(`
const { each, entry, must, not, present, when } = f;
const core = (kind) => ({ group: "", versions: ["v1"], kind, resource: kind.toLowerCase() + "s" });
const apps = (kind) => ({ ...core(kind), group: "apps" });
const custom = (kind) => ({ ...core(kind), group: "test.example" });
const none = z.object({});
const exemptNamespaces = ["kube-system"];
const isRestorer = (user) => must(user.groups.includes("restorers"), "needs the group restorers");

export default [
  f.defineWorkloadValidator({ name: "pods", exemptNamespaces, rules: ({ containers, spec }) => {
    const { securityContext, resources: { limits } } = each(containers);
    return {
      privileged: must(not(securityContext.privileged), "must not be true"),
      cpu: when(present(entry(limits, "cpu")), must(f.quantity(entry(limits, "cpu")).atMost(1), "may be at most 1")),
      "host-pid": must(not(spec.hostPID), "must not be true"),
    };
  } }),
  f.except({ rule: "privileged", namespace: "agents", labels: { app: "web", agent: "true" } }),
  f.except({ rule: "host-pid", namespace: "agents" }),
  f.defineValidator({ name: "owners", kinds: [core("Pod"), apps("Deployment"), core("Namespace")], exemptNamespaces, schema: none,
    rules: ({ metadata }) => ({ owner: f.immutable([entry(metadata.labels, "owner"), entry(metadata.annotations, "owner")]) }) }),
  f.defineValidator({ ...apps("Deployment"), exemptNamespaces, schema: z.object({ spec: z.object({ replicas: z.int() }) }),
    rules: ({ spec }) => ({ "replicas-max": must(spec.replicas.atMost(20), "may be at most 20"), "replicas-min": must(spec.replicas.atLeast(1), "must be at least 1") }) }),
  f.defineValidator({ ...custom("Pool"), scale: ".spec.workers.count", schema: z.object({ spec: z.object({ workers: z.object({ count: z.int() }) }), status: z.object({ phase: z.string() }) }),
    rules: ({ spec, status }) => ({ workers: must(spec.workers.count.atMost(3), "may be at most 3"), phase: f.oneOf(status.phase, ["Ready"]) }) }),
  f.defineValidator({ ...custom("Zone"), schema: none, rules: ({ metadata }) => ({ "zone-name": must(metadata.name.startsWith("z"), "must start with z") }) }),
  f.defineValidator({ name: "protection", kinds: [core("Namespace"), core("ConfigMap")], exemptNamespaces, schema: none,
    rules: ({ metadata }) => ({ protected: f.onDelete(must(not(present(entry(metadata.labels, "protected"))), "cannot be deleted")) }) }),
  f.defineValidator({ name: "proxies", kinds: [core("Service"), core("Pod"), core("Node")], schema: none, rules: ({ metadata }, { user }) => ({
    "no-proxy": f.onConnect("proxy", when(metadata.name.eq("vault"), isRestorer(user))) }) }),
  f.defineValidator({ ...core("Pod"), namespaces: ["production"], schema: none, rules: ({ metadata }, { user }) => ({
    "no-exec": f.onConnect(["exec", "attach"], isRestorer(user)),
    "keep-db": f.onDelete(when(metadata.name.startsWith("db"), isRestorer(user)), { eviction: true }),
  }) }),
];`);

describe.each(Object.keys(ENFORCERS))("under the %s", (enforcer) => {
  let cluster;
  let server;
  const seed = async (object) => succeeded(await cluster.create(object, { as: "seeder" }));
  const patch = (path, body, type = "merge") =>
    cluster.api(path, { method: "PATCH", type: `application/${type}-patch+json`, body });
  const refusal = async (...args) => refusedBy(await patch(...args));
  const namespace = (name, labels) =>
    cluster.api("/api/v1/namespaces", { body: { metadata: { name, labels } }, as: "seeder" });

  beforeAll(async () => {
    cluster = await startCluster(POD_FLAGS);
    const [pool, zone] = [crdOf("Pool"), crdOf("Zone")];
    pool.spec.versions[0].subresources = {
      status: {},
      scale: { specReplicasPath: ".spec.workers.count", statusReplicasPath: ".status.count" },
    };
    zone.spec.scope = "Cluster";
    for (const crd of [pool, zone]) await cluster.installCrd(crd);
    for (const name of ["agents", "production"]) await namespace(name);
    server = await ENFORCERS[enforcer](cluster, [`--validators=${MODULE}`]);
    // Policies come into force in the order in which they were applied, and this one is the last.
    await seed({
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "ready", labels: { protected: "" } },
    });
    await cluster.untilRefused(workload("Pod", podSpec({}, { hostPID: true })), "host-pid");
    await until(
      "the last rule",
      async () =>
        (
          await cluster.api("/apis/test.example/v1/zones?dryRun=All", {
            body: { apiVersion: "test.example/v1", kind: "Zone", metadata: { name: "a" } },
          })
        ).status === 422,
    );
    await until(
      "the rule on deletes",
      async () =>
        (await cluster.api("/api/v1/namespaces/default/configmaps/ready?dryRun=All", { method: "DELETE" }))
          .status === 403,
    );
  });
  afterAll(() => cluster?.stop());

  test("kubectl scale is judged, also down to 0, and a stored violation may stay", async () => {
    const deployment = workload("Deployment");
    await seed({ ...deployment, spec: { ...deployment.spec, replicas: 30 } });
    const scale = async (count) =>
      (await cluster.kubectl(["scale", "deployment/web", `--replicas=${count}`])).stderr.match(
        /\[[a-z-]+\]/,
      )?.[0];
    expect([await scale(500), await scale(0), await scale(20), await scale(21)]).toEqual([
      "[replicas-max]",
      "[replicas-min]",
      undefined,
      "[replicas-max]",
    ]);
  });

  test("so are a custom kind's scale field and its status", async () => {
    const path = pathOf(
      await seed({
        apiVersion: "test.example/v1",
        kind: "Pool",
        metadata: { name: "a" },
        spec: { workers: { count: 1 } },
      }),
    );
    expect((await patch(`${path}/scale`, { spec: { replicas: 4 } })).json.message).toMatch(
      /spec.workers.count: Invalid value.*\[workers\]/,
    );
    expect(await refusal(`${path}/scale`, { spec: { replicas: 3 } })).toEqual([]);
    expect(await refusal(`${path}/status`, { status: { phase: "Odd" } })).toEqual(["phase"]);
  });

  test("so are an ephemeral container and a resize", async () => {
    const path = pathOf(
      await seed(
        workload("Pod", podSpec({ resources: { limits: { cpu: "1" }, requests: { cpu: "100m" } } }), {
          name: "running",
        }),
      ),
    );
    const debug = (privileged) => ({
      spec: {
        ephemeralContainers: [{ name: `debug-${privileged}`, image: "a", securityContext: { privileged } }],
      },
    });
    const resize = (cpu) => ({ spec: { containers: [{ name: "web", resources: { limits: { cpu } } }] } });
    expect((await patch(`${path}/ephemeralcontainers`, debug(true), "strategic-merge")).json.message).toMatch(
      /spec.ephemeralContainers\[0\].securityContext.privileged: .*\[privileged\]/,
    );
    expect(await refusal(`${path}/ephemeralcontainers`, debug(false), "strategic-merge")).toEqual([]);
    expect(await refusal(`${path}/resize`, resize("64"), "strategic-merge")).toEqual(["cpu"]);
    expect(await refusal(`${path}/resize`, resize("500m"), "strategic-merge")).toEqual([]);
  });

  test("so is metadata that changes through status or finalize", async () => {
    const paths = [
      pathOf(await seed(workload("Pod", podSpec(), { name: "owned" }))),
      pathOf(await seed(workload("Deployment", podSpec(), { name: "owned" }))),
    ];
    expect(await refusal(`${paths[0]}/status`, { metadata: { labels: { owner: "b" } } })).toEqual(["owner"]);
    expect(await refusal(`${paths[1]}/status`, { metadata: { annotations: { owner: "b" } } })).toEqual([
      "owner",
    ]);
    const stored = succeeded(await namespace("owned", { owner: "a" }));
    const body = { ...stored, metadata: { ...stored.metadata, labels: { owner: "b" } } };
    for (const route of ["finalize", "status"])
      expect(
        refusedBy(await cluster.api(`/api/v1/namespaces/owned/${route}`, { method: "PUT", body })),
      ).toEqual(["owner"]);

    const balancer = pathOf(await seed(named(service([], "10.0.0.0/8"), "ranges")));
    expect(
      await refusal(`${balancer}/status`, {
        metadata: { annotations: { [RANGES_ANNOTATION]: "010.0.0.0/8" } },
      }),
    ).toEqual(["source-range-cidr"]);
  });

  test.each(Object.entries(POD_PATHS))("a %s is refused at its own paths", async (kind, prefix) => {
    const spec = podSpec(
      {},
      {
        hostPID: true,
        initContainers: [
          { name: "a", image: "a" },
          { name: "b", image: "a", securityContext: { privileged: true } },
        ],
      },
    );
    const { message } = (await cluster.create(workload(kind, spec, { name: "new" }), { dryRun: true })).json;
    expect(
      message.match(/[\w.[\]]*spec\.[\w.[\]]+(?=: Invalid)/g).map((path) => path.replace(/^\[/, "")),
    ).toEqual([`${prefix}spec.initContainers[1].securityContext.privileged`, `${prefix}spec.hostPID`]);
    expect(
      refusedBy(await cluster.create(workload(kind, podSpec(), { name: "new" }), { dryRun: true })),
    ).toEqual([]);
  });

  test("a stored workload stays editable, and its containers pair by name", async () => {
    const spec = podSpec({ securityContext: { privileged: true } });
    const path = pathOf(await seed(workload("CronJob", spec, { name: "stored" })));
    const withContainers = (...containers) => ({
      spec: { jobTemplate: { spec: { template: { spec: { containers } } } } },
    });
    const [stored] = spec.containers;
    const edited = await patch(
      path,
      withContainers({ name: "side", image: "a" }, { ...stored, image: "web:2" }),
    );
    expect(refusedBy(edited)).toEqual([]);
    expect(`${edited.headers.warning}`.includes("its new Pods will be refused")).toBe(enforcer === "webhook");
    expect(await refusal(path, withContainers({ ...stored, name: "other" }))).toEqual(["privileged"]);
  });

  test.each(["DaemonSet", "Pod"])(
    "an exception holds for a %s with its labels in its namespace, and for its rule alone",
    async (kind) => {
      const spec = podSpec(
        { securityContext: { privileged: true }, resources: { limits: { cpu: "2" } } },
        { hostPID: true },
      );
      const refusedIn = async (name, labels) =>
        refusedBy(await cluster.create(workload(kind, spec, { namespace: name, labels }), { dryRun: true }));
      expect(await refusedIn("agents", { agent: "true" })).toEqual(["cpu"]);
      expect(await refusedIn("agents", {})).toEqual(["privileged", "cpu"]);
      expect(await refusedIn("default", { agent: "true" })).toEqual(["privileged", "cpu", "host-pid"]);
    },
  );

  test("a protected object cannot be deleted, alone or with its collection, until its label goes", async () => {
    await namespace("kept", { protected: "true" });
    const remove = (path) => cluster.api(path, { method: "DELETE" });
    const refused = await remove("/api/v1/namespaces/kept");
    expect([refused.status, refused.json.message]).toEqual([
      403,
      expect.stringContaining("metadata.labels[protected]: Forbidden: cannot be deleted [protected]"),
    ]);
    expect(refusedBy(await remove("/api/v1/namespaces/default/configmaps"))).toEqual(["protected"]);
    succeeded(await patch("/api/v1/namespaces/kept", { metadata: { labels: { protected: null } } }));
    expect(refusedBy(await remove("/api/v1/namespaces/kept"))).toEqual([]);
  });

  test("a rule on deletes sees an eviction if it asks", async () => {
    const evict = async (name, as) => {
      const body = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name, namespace: "production" } };
      return refusedBy(
        await cluster.api(`/api/v1/namespaces/production/pods/${name}/eviction`, { body, as }),
      );
    };
    for (const name of ["db-0", "web-0"])
      await seed(workload("Pod", podSpec(), { name, namespace: "production" }));
    expect(
      refusedBy(await cluster.api("/api/v1/namespaces/production/pods/db-0", { method: "DELETE" })),
    ).toEqual(["keep-db"]);
    expect([await evict("db-0"), await evict("web-0"), await evict("db-0", "restorer")]).toEqual([
      ["keep-db"],
      [],
      [],
    ]);
  });

  test("exec is for one group in production, and for all elsewhere", async () => {
    for (const name of ["production", "default"])
      await seed(workload("Pod", podSpec(), { name: "shell", namespace: name }));
    const exec = async (name, as) =>
      (
        await cluster.api(`/api/v1/namespaces/${name}/pods/shell/exec?command=sh&stdout=true`, {
          body: {},
          as,
        })
      ).json.message;
    expect(await exec("production")).toContain(
      "metadata.name: Forbidden: needs the group restorers [no-exec]",
    );
    // There is no kubelet, so a connection that is admitted ends here.
    for (const message of [await exec("production", "restorer"), await exec("default")])
      expect(message).toContain("does not have a host assigned");
  });

  test.each(["namespaces/default/services", "namespaces/default/pods", "nodes"])(
    "a proxy to %s is judged by the object's name, however it is written",
    async (collection) => {
      const statuses = (names) =>
        Promise.all(
          names.map(async (name) => (await cluster.api(`/api/v1/${collection}/${name}/proxy/`)).status),
        );
      const guarded = ["vault", "vault:80", "vault:", "https:vault:web", "https:vault:", ":vault:80"];
      expect(await statuses(guarded)).toEqual(guarded.map(() => 403));
      // No such object exists, so a connection that is admitted ends here.
      expect(await statuses(["web", "web:vault", "https:web:vault"])).toEqual([404, 404, 404]);
    },
  );

  // Last, since it stops the server.
  test("a status write that changes nothing guarded needs no webhook", async () => {
    const path = pathOf(await seed(workload("Pod", podSpec(), { name: "reporting" })));
    await server?.stop("SIGKILL");
    expect(
      await refusal(`${path}/status`, { metadata: { labels: { free: "b" } }, status: { phase: "Running" } }),
    ).toEqual([]);
    expect((await patch(`${path}/status`, { metadata: { labels: { owner: "b" } } })).status).toBe(
      server ? 500 : 422,
    );
  });
});
