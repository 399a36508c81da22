// Kubernetes' own controllers make the pods. This stands in for the scheduler, a kubelet and kube-proxy:
// each pod is a process on a loopback address of its own, with its command, files and token.

import { once } from "node:events";
import { createServer } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { folderWith } from "../../support/files.js";
import { fieldgate, until } from "../../support/processes.js";
import { issue, startProcess } from "../../support/server.js";
import { succeeded } from "./cluster.js";
import { startControllers } from "./controllers.js";
import { startServiceProxy } from "./service-proxy.js";

const CONTROLLERS = "deployment,replicaset,job,serviceaccount,garbagecollector";
/** A pod with this image never starts. */
export const MISSING_IMAGE = "example.com/missing:1";

let started = 0;

/** Runs every pod in the cluster. `pods` holds the servers that are running. */
export async function startKubelet(cluster) {
  const stopControllers = startControllers(cluster, CONTROLLERS);
  const [servers, proxies, running, faults] = [new Map(), new Map(), new Map(), []];
  let isStopped = false;

  const get = async (path) => succeeded(await cluster.api(path));
  const pathIn = ({ metadata }, rest) => `/api/v1/namespaces/${metadata.namespace}/${rest}`;
  const pathOf = (pod) => pathIn(pod, `pods/${pod.metadata.name}`);
  const report = (pod, status) =>
    cluster.api(`${pathOf(pod)}/status`, {
      method: "PATCH",
      type: "application/merge-patch+json",
      body: { status },
    });
  const reportWaiting = (pod, reason, more) =>
    report(pod, {
      containerStatuses: [{ name: pod.spec.containers[0].name, state: { waiting: { reason } }, ...more }],
    });

  async function isDeleted(pod) {
    const { status, json } = await cluster.api(pathOf(pod));
    return status === 404 || json.metadata.deletionTimestamp !== undefined;
  }

  /** A mount path cannot be made here, so the arguments are pointed at a folder with the same files. */
  async function argsOf(pod) {
    const { volumes = [], containers } = pod.spec;
    let [{ args, volumeMounts }] = containers;
    for (const { name, configMap, secret } of volumes.filter(({ projected }) => !projected)) {
      const source = await get(
        pathIn(pod, secret ? `secrets/${secret.secretName}` : `configmaps/${configMap.name}`),
      );
      const encoded = Object.entries((secret ? source.data : source.binaryData) ?? {});
      const decoded = encoded.map(([key, text]) => [key, Buffer.from(text, "base64")]);
      const folder = folderWith({ ...source.data, ...Object.fromEntries(decoded) });
      const { mountPath } = volumeMounts.find((one) => one.name === name);
      args = args.map((arg) => arg.replace(mountPath, folder));
    }
    return args;
  }

  async function kubeconfigOf(pod) {
    const path = pathIn(pod, `serviceaccounts/${pod.spec.serviceAccountName}/token`);
    return cluster.kubeconfig(succeeded(await cluster.api(path, { body: { spec: {} } })).status.token);
  }

  async function runJob(pod) {
    const { code, stderr } = await fieldgate(await argsOf(pod), {
      env: { KUBECONFIG: await kubeconfigOf(pod) },
    });
    kubelet.jobLogs.push(stderr);
    await report(pod, { phase: code === 0 ? "Succeeded" : "Failed" });
  }

  /** The proxy of the Service that selects the pod. */
  async function proxyOf(pod, server) {
    const { items } = await get(pathIn(pod, "services"));
    const { spec } = items.find(({ spec: { selector } }) =>
      Object.entries(selector ?? { none: "" }).every(([key, value]) => pod.metadata.labels[key] === value),
    );
    const [{ port, targetPort }] = spec.ports;
    expect(server.port).toBe(
      pod.spec.containers[0].ports.find(({ name }) => name === targetPort).containerPort,
    );
    if (!proxies.has(spec.clusterIP)) proxies.set(spec.clusterIP, startServiceProxy(spec.clusterIP, port));
    return proxies.get(spec.clusterIP);
  }

  /** Goes on until the pod is deleted. */
  async function reportReadiness(pod, isReady) {
    for (let before; !isStopped && !(await isDeleted(pod)); await sleep(250)) {
      const status = (await isReady()) ? "True" : "False";
      const conditions = [{ type: "Ready", status, lastTransitionTime: new Date() }];
      if (status !== before) await report(pod, { phase: "Running", conditions });
      before = status;
    }
  }

  async function runServer(pod) {
    const kubeconfig = await kubeconfigOf(pod);
    const env = {
      ...Object.fromEntries((pod.spec.containers[0].env ?? []).map((one) => [one.name, one.value])),
      FIELDGATE_HOST: `127.202.${process.pid % 256}.${++started}`,
      FIELDGATE_KUBECONFIG: kubeconfig,
      KUBECONFIG: kubeconfig,
      FIELDGATE_SHUTDOWN_DELAY: "2",
    };
    const server = await startProcess(await argsOf(pod), { cwd: folderWith(), env }).catch(
      async ({ message }) => {
        const lastState = { terminated: { exitCode: 2, reason: "Error", message } };
        // The pod is seen once before it has crashed.
        await sleep(1000);
        await reportWaiting(pod, "CrashLoopBackOff", { restartCount: 3, lastState });
      },
    );
    if (server === undefined) return;
    servers.set(pod.metadata.name, server);
    // An audit has no port for reviews.
    const proxy = server.port && (await proxyOf(pod, server));
    const isReached = proxy && !kubelet.isFirewalled;
    if (isReached) proxy.add(server);
    await reportReadiness(pod, async () =>
      isReached ? proxy.isReady(server) : (await server.probe("/readyz")).ok,
    );
    if (isStopped) await server.stop("SIGKILL");
    else expect(await server.stop()).toBe(0);
    servers.delete(pod.metadata.name);
  }

  async function runPod(pod) {
    await cluster.api(`${pathOf(pod)}/binding`, {
      body: { metadata: { name: pod.metadata.name }, target: { name: "node" } },
    });
    if (pod.spec.containers[0].image === MISSING_IMAGE) await reportWaiting(pod, "ImagePullBackOff");
    else await (pod.spec.restartPolicy === "Always" ? runServer(pod) : runJob(pod));
    while (!isStopped && !(await isDeleted(pod))) await sleep(500);
    await cluster.api(`${pathOf(pod)}?gracePeriodSeconds=0`, { method: "DELETE" });
  }

  // The API server asks the pod's node for its log.
  const logs = createServer(await issue(), ({ url }, answer) => {
    const lines = servers.get(url.split("/")[3])?.output.logs ?? [];
    answer.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  });
  await once(logs.listen(0, "127.0.0.1"), "listening");
  const status = {
    addresses: [{ type: "InternalIP", address: "127.0.0.1" }],
    daemonEndpoints: { kubeletEndpoint: { Port: logs.address().port } },
  };
  succeeded(await cluster.api("/api/v1/nodes", { body: { metadata: { name: "node" }, status } }));

  const watching = (async () => {
    for (; !isStopped; await sleep(250))
      for (const pod of (await get("/api/v1/pods")).items)
        if (!running.has(pod.metadata.uid))
          running.set(
            pod.metadata.uid,
            runPod(pod).catch((error) => faults.push(error)),
          );
  })();

  const kubelet = {
    /** While this is set, new pods get ready, but the API server cannot reach them. */
    isFirewalled: false,
    jobLogs: [],
    get pods() {
      return [...servers.values()];
    },
    /** Waits for the rollout, and until the old pods are gone. */
    async untilRolledOut(name, namespace) {
      await cluster.must(["rollout", "status", `deployment/${name}`, "-n", namespace, "--timeout=120s"]);
      await until("the old pods to go", async () =>
        (await get(`/api/v1/namespaces/${namespace}/pods`)).items.every(
          ({ metadata }) => !metadata.deletionTimestamp,
        ),
      );
    },
    async stop() {
      isStopped = true;
      stopControllers();
      await Promise.all([watching, ...running.values()]);
      for (const proxy of proxies.values()) (await proxy).close();
      logs.close().closeAllConnections();
      expect(faults).toEqual([]);
    },
  };
  return kubelet;
}

/** Creates `objects`, which every version of the rules allows, over and over while `work` runs. None may fail. */
export async function whileWriting(cluster, objects, work) {
  const failures = [];
  let [count, isDone] = [0, false];
  const writers = [objects].flat().map(async (object) => {
    for (; !isDone; count++) {
      const { status, json } = await cluster.create(object, {
        dryRun: true,
      });
      if (status !== 201) failures.push(json.message);
      await sleep(10);
    }
  });
  try {
    await work();
  } finally {
    isDone = true;
    await Promise.all(writers);
  }
  console.log(`${count} writes, ${failures.length} failed`);
  expect([[...new Set(failures)], count > 5]).toEqual([[], true]);
}
