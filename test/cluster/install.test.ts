import { X509Certificate } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { certificatesIn } from "../../src/webhook/certs/key-pair.js";
import { ROOT } from "../support/files.js";
import { call } from "../support/http.js";
import { named, service, tenant } from "../support/objects.js";
import { until } from "../support/processes.js";
import { startProcess } from "../support/server.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { startServiceProxy } from "./support/service-proxy.js";

const NAMESPACE = "fieldgate-system";
const SECRET = `/api/v1/namespaces/${NAMESPACE}/secrets/fieldgate-tls`;
const REGISTRATION = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/fieldgate";
/** More than the 25 idle connections that the API server keeps, so that every burst dials anew. */
const BURST = 40;

let cluster;
let proxy;
let deployment;
let token;
let pods = [];
let started = 0;

const get = async (path) => succeeded(await cluster.api(path));
const deploy = (folder) => cluster.must(["apply", "-k", join(ROOT, "deploy", folder)]);
const trustedCas = async () =>
  (await get(REGISTRATION)).webhooks.map(
    ({ clientConfig }) => certificatesIn(atob(clientConfig.caBundle ?? "")).length,
  );
const versions = async () =>
  Promise.all([SECRET, REGISTRATION].map(async (path) => (await get(path)).metadata.resourceVersion));

/** The pod's own arguments, environment and token, on a loopback address of its own. */
async function startPod(settings = {}) {
  const { args, env } = deployment.spec.template.spec.containers[0];
  const pod = await startProcess(args, {
    env: {
      ...Object.fromEntries(env.map(({ name, value }) => [name, value])),
      FIELDGATE_HOST: `127.201.0.${++started}`,
      FIELDGATE_KUBECONFIG: cluster.kubeconfig(token),
      FIELDGATE_CERT_SETTLE: "3s",
      ...settings,
    },
  });
  proxy.add(pod);
  return pod;
}

const untilReady = (pod) => until("a ready pod", () => proxy.isReady(pod));

async function servedSerial(pod) {
  const options = {
    ca: atob((await get(REGISTRATION)).webhooks[0].clientConfig.caBundle),
    servername: `fieldgate.${NAMESPACE}.svc`,
    agent: false,
  };
  return (await call(`https://${pod.host}:${pod.port}/`, options)).certificate.serialNumber;
}

async function untilAllServeAnother(serial) {
  const isNew = async () => {
    const stored = new X509Certificate(atob((await get(SECRET)).data["tls.crt"])).serialNumber;
    return (
      stored !== serial && (await Promise.all(pods.map(servedSerial))).every((served) => served === stored)
    );
  };
  await until("every pod to serve a new certificate", isNew, 90);
}

/** One surge pod at a time, as the Deployment's strategy says. */
async function rollOut(settings) {
  for (const [at, old] of pods.entries()) {
    const fresh = await startPod(settings);
    await untilReady(fresh);
    pods[at] = fresh;
    expect(await old.stop()).toBe(0);
  }
}

/** Writes without pause while `work` runs, and asserts that each write got its own verdict. */
async function underWrites(work) {
  const [failures, firstConnection] = [[], proxy.connections];
  let [bursts, isDone] = [0, false];
  async function write(at) {
    const isGood = at % 4 !== 0;
    const { status, json } = await cluster.create(tenant([isGood ? "10.0.0.0/8" : "x"]), { dryRun: true });
    if (status !== (isGood ? 201 : 422)) failures.push(json.message);
  }
  const writing = (async () => {
    for (; !isDone; bursts++) await Promise.all(Array.from({ length: BURST }, (_, at) => write(at)));
  })();
  try {
    await work();
    await sleep(1000);
  } finally {
    isDone = true;
    await writing;
  }
  const connections = proxy.connections - firstConnection;
  console.log(`${bursts * BURST} writes, ${connections} new TLS connections, ${failures.length} failed`);
  expect(failures).toEqual([]);
  expect(connections).toBeGreaterThan(bursts);
}

beforeAll(async () => {
  cluster = await startCluster();
  await cluster.installExampleCrds();
  // A breach of the restricted level would be a warning.
  expect((await deploy("server")).stderr).toBe("");
  deployment = await get(`/apis/apps/v1/namespaces/${NAMESPACE}/deployments/fieldgate`);
  token = (
    await cluster.must(["create", "token", deployment.spec.template.spec.serviceAccountName, "-n", NAMESPACE])
  ).stdout.trim();
  const { spec } = await get(`/api/v1/namespaces/${NAMESPACE}/services/fieldgate`);
  proxy = await startServiceProxy(spec.clusterIP, spec.ports[0].port);
});
afterAll(async () => {
  proxy?.close();
  await Promise.all(pods.map((pod) => pod.stop("SIGKILL")));
  await cluster?.stop();
});

// One cluster lives through these in order, as a real one would.
describe("the shipped install", () => {
  test("its pod is admitted at the restricted level", async () => {
    const pod = {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "a", namespace: NAMESPACE },
      spec: deployment.spec.template.spec,
    };
    expect((await cluster.create(pod, { dryRun: true })).status).toBe(201);
    expect(
      (await cluster.create({ ...pod, spec: { ...pod.spec, hostNetwork: true } }, { dryRun: true })).status,
    ).toBe(403);
  });

  test("replicas that start together get ready with no registration, and agree on one CA", async () => {
    pods = await Promise.all([startPod(), startPod()]);
    await Promise.all(pods.map(untilReady));
    await deploy(".");
    await cluster.untilRefused(tenant(["x"]), "source-range-cidr");
    expect(await trustedCas()).toEqual([1, 1, 1, 1, 1]);
    expect(await servedSerial(pods[0])).toBe(await servedSerial(pods[1]));
  });

  test("applying again keeps the bundle and the certificate, and nothing is written", async () => {
    const before = await versions();
    await deploy(".");
    await sleep(2000);
    expect(await versions()).toEqual(before);
  });

  test("its token reaches its two objects and nothing else", async () => {
    const secrets = `/api/v1/namespaces/${NAMESPACE}/secrets`;
    const attempts = [
      [secrets],
      [`${secrets}/other`],
      [secrets, { body: { apiVersion: "v1", kind: "Secret", metadata: { name: "fieldgate-tls" } } }],
      [SECRET, { method: "DELETE" }],
      [`${REGISTRATION}-other`],
      [REGISTRATION, { method: "DELETE" }],
    ];
    for (const [path, options] of attempts)
      expect((await cluster.api(path, { token, ...options })).status).toBe(403);
  });

  test("a wiped bundle is repaired, and other fields are left alone", async () => {
    const patch = (...body) =>
      cluster.api(REGISTRATION, { method: "PATCH", type: "application/json-patch+json", body });
    const changed = succeeded(await patch({ op: "replace", path: "/webhooks/0/timeoutSeconds", value: 7 }));
    succeeded(
      await patch(
        ...changed.webhooks.map((_, at) => ({ op: "remove", path: `/webhooks/${at}/clientConfig/caBundle` })),
      ),
    );
    await until("the bundle", async () => (await trustedCas()).every((count) => count === 1), 5);
    expect((await get(REGISTRATION)).webhooks).toEqual(changed.webhooks);
    await cluster.untilRefused(tenant(["x"]), "source-range-cidr");
  });

  test("a rolling replacement fails no write", async () => {
    await underWrites(() => rollOut({ FIELDGATE_CERT_LIFETIME: "36s" }));
  });

  test("a deleted Secret fails no write", async () => {
    const serial = await servedSerial(pods[0]);
    await underWrites(async () => {
      succeeded(await cluster.api(SECRET, { method: "DELETE" }));
      await untilAllServeAnother(serial);
    });
    expect(await trustedCas()).toEqual([2, 2, 2, 2, 2]);
  });

  test("a renewal with a new CA, and the expiry of the old one, fail no write", async () => {
    const serial = await servedSerial(pods[0]);
    await underWrites(async () => {
      await untilAllServeAnother(serial);
      expect(await trustedCas()).toEqual([3, 3, 3, 3, 3]);
      await until("the expired CA to leave", async () => (await trustedCas())[0] === 2);
    });
  });

  test("an emptied Secret during a rollout fails no write", async () => {
    const serial = await servedSerial(pods[0]);
    await underWrites(async () => {
      succeeded(
        await cluster.api(SECRET, {
          method: "PATCH",
          type: "application/merge-patch+json",
          body: { data: null },
        }),
      );
      await rollOut();
      await untilAllServeAnother(serial);
    });
  });

  test("an API server outage makes no pod unready, and upkeep resumes", async () => {
    await cluster.pause();
    const late = await startPod();
    await late.logged(({ msg }) => msg.includes("retrying"));
    await sleep(3000);
    expect([...pods, late].map(proxy.isReady)).toEqual([true, true, false]);

    await cluster.resume();
    pods.push(late);
    await untilReady(late);
    const serial = await servedSerial(late);
    succeeded(await cluster.api(SECRET, { method: "DELETE" }));
    await untilAllServeAnother(serial);
  });

  test("with the webhook down, Services and its own namespace can be written, and the docs' way out works", async () => {
    await Promise.all(pods.splice(0).map((pod) => pod.stop("SIGKILL")));
    const status = async (object) => (await cluster.create(object, { dryRun: true })).status;
    expect(await status(tenant([]))).toBe(500);
    expect(await status(service(["10.0.0.0/8"]))).toBe(201);
    expect(await status(named(tenant([]), "own", { namespace: NAMESPACE }))).toBe(201);

    await cluster.must(["delete", "validatingwebhookconfiguration", "fieldgate"]);
    await cluster.untilAnswers(tenant([]), (response) => response.status === 201);
  });
});

test("the cert-manager overlay may only read its registration, and its own parts are valid", async () => {
  const built = (await cluster.must(["kustomize", join(ROOT, "deploy/cert-manager")])).stdout;
  const objects = parseAllDocuments(built).map((document) => document.toJS());
  const of = (kind) => objects.filter((object) => object.kind === kind);
  expect(objects.filter(({ kind }) => /Role$|Secret/.test(kind))).toMatchObject([
    { kind: "ClusterRole", rules: [{ resourceNames: ["fieldgate"], verbs: ["get", "watch"] }] },
  ]);

  const pod = of("Deployment")[0].spec.template.spec;
  const serving = of("Certificate").find(({ spec }) => spec.secretName === pod.volumes[0].secret.secretName);
  const injected = of("ValidatingWebhookConfiguration")[0].metadata.annotations[
    "cert-manager.io/inject-ca-from"
  ];
  expect([pod.automountServiceAccountToken, pod.containers[0].args]).toEqual([
    undefined,
    ["serve", `--cert-dir=${pod.containers[0].volumeMounts[0].mountPath}`],
  ]);
  expect(serving.spec.dnsNames).toEqual([`fieldgate.${NAMESPACE}.svc`]);
  expect(of("Certificate").map(({ metadata }) => `${metadata.namespace}/${metadata.name}`)).toContain(
    injected,
  );

  const items = objects.filter(({ apiVersion }) => !apiVersion.startsWith("cert-manager.io"));
  const { stderr } = await cluster.must(
    ["apply", "--dry-run=server", "-f", "-"],
    JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  );
  expect(stderr).toBe("");
});
