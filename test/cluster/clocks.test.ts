// Replicas with wrong clocks, and the Secrets that such a replica of an earlier release has left behind.
import { X509Certificate } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { issueCertificate } from "../../src/webhook/certs/issue.js";
import { decodeSecret, encodeSecret } from "../../src/webhook/certs/secret-format.js";
import { call } from "../support/http.js";
import { clockShiftedBy, fieldgate, until } from "../support/processes.js";
import { startProcess } from "../support/server.js";
import { startCluster, succeeded } from "./support/cluster.js";
import { untilReady } from "./support/reading-server.js";

const [HOUR, DAY] = [3_600_000, 86_400_000];
const NAME = "fieldgate.default.svc";
const SECRET = "/api/v1/namespaces/default/secrets/tls";
const REGISTRATION = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/fieldgate";

let cluster;
let registration;
const pods = [];
beforeAll(async () => {
  cluster = await startCluster();
  registration = (await fieldgate(["manifests", "webhook", "--namespace=default"])).stdout;
});
afterEach(() => Promise.all(pods.splice(0).map((pod) => pod.stop("SIGKILL"))));
afterAll(() => cluster?.stop());

const issuedAt = (shiftMs) =>
  issueCertificate({ names: [NAME], now: Date.now() + shiftMs, lifetimeMs: 90 * DAY });
const secret = async () => succeeded(await cluster.api(SECRET));
const bundle = async () =>
  atob(succeeded(await cluster.api(REGISTRATION)).webhooks[0].clientConfig.caBundle ?? "");

/** Starts afresh from a Secret's data, and a registration that trusts `cas`. */
async function given(data, ...cas) {
  for (const path of [SECRET, REGISTRATION]) await cluster.api(path, { method: "DELETE" });
  succeeded(await cluster.create({ apiVersion: "v1", kind: "Secret", metadata: { name: "tls" }, data }));
  await cluster.must(
    ["create", "-f", "-"],
    registration.replaceAll("clientConfig:", `$&\n      caBundle: "${btoa(cas.join(""))}"`),
  );
}

async function startPod(shiftMs = 0) {
  const flags = [
    "--host=127.0.0.1",
    "--port=0",
    "--probe-port=0",
    "--cert-secret=tls",
    "--namespace=default",
    "--cert-settle=2s",
  ];
  const pod = await startProcess(["serve", ...flags, `--kubeconfig=${cluster.config}`], {
    env: clockShiftedBy(shiftMs),
  });
  pods.push(pod);
  return pod;
}

/** The handshake fails unless the registered bundle vouches for the certificate now. */
const served = async (pod) =>
  (
    await call(`https://127.0.0.1:${pod.port}/`, { ca: await bundle(), servername: NAME, agent: false })
  ).certificate.toString();
const textOf = ({ cert }) => new X509Certificate(cert).toString();

test.each([[70], [200], [-70]])(
  "a replica whose clock is %i days off changes nothing, and says so",
  async (days) => {
    const current = await issuedAt(0);
    await given(encodeSecret({ current }, {}), current.ca);
    const before = await secret();
    const pod = await startPod(days * DAY);
    await untilReady(pod);
    const { skewSeconds } = await pod.logged(({ msg }) => msg.includes("differs from the API server's"));
    await sleep(1000);
    expect([await served(pod), await secret(), Math.round(skewSeconds / 86_400)]).toEqual([
      textOf(current),
      before,
      days,
    ]);
  },
);

test("a replica two hours ahead renews with a certificate that is valid now", async () => {
  const current = await issuedAt(-61 * DAY);
  await given(encodeSecret({ current }, {}), current.ca);
  const pod = await startPod(2 * HOUR);
  await untilReady(pod);
  for (const end = performance.now() + 30_000; (await served(pod)) === textOf(current); )
    expect(performance.now()).toBeLessThan(end);
  expect(await served(pod)).toBe(textOf(decodeSecret((await secret()).data).current));
});

test("a certificate that is not valid yet is never adopted, and the Secret is healed", async () => {
  const [current, future] = await Promise.all([issuedAt(0), issuedAt(70 * DAY)]);
  await given(encodeSecret({ current }, {}), current.ca, future.ca);
  const pod = await startPod();
  await untilReady(pod);
  succeeded(
    await cluster.api(SECRET, {
      method: "PUT",
      body: { ...(await secret()), data: encodeSecret({ current: future }, {}) },
    }),
  );
  for (const end = performance.now() + 30_000; (await served(pod)) === textOf(current); )
    expect(performance.now()).toBeLessThan(end);
  expect(await served(pod)).toBe(textOf(decodeSecret((await secret()).data).current));
  await pod.logged(({ msg }) => msg.includes("not valid yet"));
});

test("a time of publication in the future delays a new replica by one settle time, and it says why", async () => {
  const [lost, next] = await Promise.all([issuedAt(0), issuedAt(0)]);
  await given(encodeSecret({ next, publishedAt: Date.now() + 70 * DAY }, {}), lost.ca, next.ca);
  const pod = await startPod();
  await untilReady(pod);
  await pod.logged(({ msg }) => msg.startsWith("not ready until the new CA has settled"));
  expect(await served(pod)).toBe(textOf(next));
});

test("a Secret of a later format is served and never written, and its CA goes into a new registration", async () => {
  const current = await issuedAt(-80 * DAY);
  await given({ ...encodeSecret({ current }, {}), "format-version": btoa("2") }, current.ca);
  const before = await secret();
  const pod = await startPod();
  await pod.logged(({ msg }) => msg.includes('the Secret has format "2"'));
  await cluster.must(["replace", "--force", "-f", "-"], registration);
  // Well before the next periodic read, so it is the watch that has noticed.
  await until("the bundle", bundle, 15);
  await sleep(1000);
  expect([await served(pod), await secret()]).toEqual([textOf(current), before]);
});
