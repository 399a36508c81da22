// `check --strict` never refuses an object of a built-in kind that the API server takes.
import { afterAll, beforeAll, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { SERVED } from "../../src/k8s/built-in/schemas.js";
import { SEED } from "../support/arbitraries.js";
import { checked } from "../support/checking.js";
import { crdOf } from "../support/crds.js";
import { ROOT, readText } from "../support/files.js";
import { variationsFrom } from "../support/variations.js";
import { POD_PATHS, workload } from "../support/workloads.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { inParallel } from "./support/schema-agreement.js";

const CASES = Number(process.env.CASES ?? 1500);
const core = (kind, more, apiVersion = "v1") => ({ apiVersion, kind, metadata: {}, ...more });
const backend = { service: { name: "web", port: { number: 80 } } };
const SAMPLES = [
  ...["best-practices/server/server.yaml", "best-practices/registration/webhook.yaml"].flatMap((file) =>
    parseAllDocuments(readText(ROOT, "deploy", file), { version: "1.1" }).map((one) => one.toJS()),
  ),
  ...Object.keys(POD_PATHS).map((kind) => workload(kind)),
  core("ConfigMap", { data: { a: "b" }, binaryData: { c: "aGk=" } }),
  core("PersistentVolumeClaim", {
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  }),
  core("ResourceQuota", { spec: { hard: { pods: 3 } } }),
  core("Ingress", { spec: { defaultBackend: backend } }, "networking.k8s.io/v1"),
  core(
    "NetworkPolicy",
    { spec: { podSelector: {}, ingress: [{ ports: [{ port: "http" }] }] } },
    "networking.k8s.io/v1",
  ),
  core(
    "HorizontalPodAutoscaler",
    { spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "a" } } },
    "autoscaling/v2",
  ),
  core("StorageClass", { provisioner: "a.io/b" }, "storage.k8s.io/v1"),
  core("PriorityClass", { value: 1 }, "scheduling.k8s.io/v1"),
  core("Lease", {}, "coordination.k8s.io/v1"),
  { ...crdOf("Custom"), kind: "Custom", apiVersion: "test.example/v1", spec: {} },
].map((one) => ({ ...one, metadata: { name: "sample" } }));

const METADATA = [
  ...["A", "1a", "a.b", "a:b", "a_b", "a/b", "a-", "a".repeat(53), "a".repeat(64), "a".repeat(254)].map(
    (name) => ({ name }),
  ),
  ...["a-", "A-", "a.", "a".repeat(70)].map((generateName) => ({ name: undefined, generateName })),
  { name: undefined },
  ...[
    { "a b": "c" },
    { a: "b c" },
    { "A.io/b": "c" },
    { "a.io/B_": "" },
    { "a.io/B": "" },
    { a: "b".repeat(64) },
  ].flatMap((map) => [{ labels: map }, { annotations: map }]),
  { finalizers: ["a.io/b"] },
  { finalizers: ["a b"] },
];

let cluster;
beforeAll(async () => {
  cluster = await startCluster(["--disable-admission-plugins=ServiceAccount"]);
  await cluster.installCrd(crdOf("Custom"));
});
afterAll(() => cluster?.stop());

const groupPath = (apiVersion) => (apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`);

/** How many objects have each pair of verdicts, and those that only `check` refuses. */
async function compare(objects) {
  const { found } = await checked(
    {
      ...Object.fromEntries(objects.map((one, at) => [`all/${at}.json`, JSON.stringify(one)])),
      "crd.json": JSON.stringify(crdOf("Custom")),
    },
    { paths: ["all"], crds: ["crd.json"], schemas: "deny", validators: [] },
  );
  const refused = new Set(found.map((line) => Number(/\d+/.exec(line))));
  const versions = [...new Set(objects.map(({ apiVersion }) => apiVersion))];
  const resources = new Map(
    await inParallel(versions, async (one) => [one, succeeded(await cluster.api(groupPath(one))).resources]),
  );
  const results = await inParallel(objects, async (object) => {
    const { name, namespaced } = resources
      .get(object.apiVersion)
      .find((one) => one.kind === object.kind && !one.name.includes("/"));
    const path = `${groupPath(object.apiVersion)}${namespaced ? "/namespaces/default" : ""}/${name}?dryRun=All&fieldValidation=Strict`;
    return cluster.api(path, { body: object });
  });
  const where = (test) =>
    objects.flatMap((object, at) =>
      test(refused.has(at), results[at].status)
        ? [`${object.kind}: ${results[at].json.message ?? JSON.stringify(object)}`]
        : [],
    );
  return {
    falselyRefused: where((ours, status) => ours && status === 201),
    missedInDecoding: where((ours, status) => !ours && status === 400),
    missed: where((ours, status) => !ours && status > 400),
    counts: { accepted: where((_, status) => status === 201).length, found: where((ours) => ours).length },
  };
}

test("the schemas have every kind that the API server serves", async () => {
  const known = SERVED.map(({ group, version, kind }) => `${group}/${version} ${kind}`.replace(/^\//, ""));
  const { stdout } = await cluster.must(["api-resources", "--no-headers"]);
  const served = stdout
    .trim()
    .split("\n")
    .map((line) => line.split(/ +/).slice(-3).toSpliced(1, 1).join(" "));
  expect(served.filter((one) => !known.includes(one))).toEqual(["test.example/v1 Custom"]);
});

test("names, labels and annotations", async () => {
  const { falselyRefused, missed, counts } = await compare(
    SAMPLES.flatMap((one) => METADATA.map((more) => ({ ...one, metadata: { ...one.metadata, ...more } }))),
  );
  expect(falselyRefused).toEqual([]);
  console.log(JSON.stringify({ ...counts, missed: missed.length }));
  // A Job's name also becomes a label of its Pods.
  expect(missed.filter((one) => !one.startsWith("Job:"))).toEqual([]);
});

test("changed fields", async () => {
  const { pick, vary } = variationsFrom(SEED);
  const { falselyRefused, missedInDecoding, missed, counts } = await compare(
    Array.from({ length: CASES }, () => vary(pick(SAMPLES), {}, 1)),
  );
  expect({ falselyRefused, missedInDecoding }).toEqual({ falselyRefused: [], missedInDecoding: [] });
  console.log(JSON.stringify({ ...counts, missed: missed.length }));
  for (const count of Object.values(counts)) expect(count).toBeGreaterThan(CASES / 20);
});
