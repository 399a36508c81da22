// Stands in for the Deployment controller and a kubelet: each pod is a process with its command, files and token.
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { folderWith } from "../../support/files.js";
import { until } from "../../support/processes.js";
import { startProcess } from "../../support/server.js";
import { succeeded } from "./cluster.js";
import { startServiceProxy } from "./service-proxy.js";

/** Runs the install called `name`, whose objects have been applied. */
export async function startKubelet(cluster, name, namespace) {
  const get = async (kind, own, group = "api") =>
    succeeded(await cluster.api(`/${group}/v1/namespaces/${namespace}/${kind}/${own}`));
  const { spec: service } = await get("services", name);
  const proxy = await startServiceProxy(service.clusterIP, service.ports[0].port);
  const kubelet = { pods: [], proxy };

  /** A mount path cannot be made here, so the arguments are pointed at a folder with the same files. */
  async function mounted({ volumes = [], containers: [{ args, volumeMounts }] }) {
    let all = args;
    for (const { name: volume, configMap } of volumes) {
      const { data, binaryData = {} } = await get("configmaps", configMap.name);
      const binary = Object.entries(binaryData).map(([key, text]) => [key, Buffer.from(text, "base64")]);
      const folder = folderWith({ ...data, ...Object.fromEntries(binary) });
      const { mountPath } = volumeMounts.find((one) => one.name === volume);
      all = all.map((arg) => arg.replace(mountPath, folder));
    }
    return all;
  }

  async function startPod(spec) {
    const token = await cluster.must(["create", "token", spec.serviceAccountName, "-n", namespace]);
    const [{ env, ports }] = spec.containers;
    const pod = await startProcess(await mounted(spec), {
      cwd: folderWith(),
      env: {
        ...Object.fromEntries(env.map((one) => [one.name, one.value])),
        FIELDGATE_HOST: `127.202.${process.pid % 256}.${++started}`,
        FIELDGATE_KUBECONFIG: cluster.kubeconfig(token.stdout.trim()),
        FIELDGATE_SHUTDOWN_DELAY: "2",
      },
    });
    expect(pod.port).toBe(ports.find((one) => one.name === service.ports[0].targetPort).containerPort);
    proxy.add(pod);
    await until("a ready pod", () => proxy.isReady(pod));
    return pod;
  }

  let running;
  /** Replaces the pods one at a time, and only if the Deployment's template has changed. */
  kubelet.sync = async () => {
    const { replicas, template } = (await get("deployments", name, "apis/apps")).spec;
    if (JSON.stringify(template) === running) return;
    running = JSON.stringify(template);
    for (let at = 0; at < replicas; at++) {
      const [old, fresh] = [kubelet.pods[at], await startPod(template.spec)];
      kubelet.pods[at] = fresh;
      if (old) expect(await old.stop()).toBe(0);
    }
  };
  kubelet.stop = async () => {
    proxy.close();
    await Promise.all(kubelet.pods.splice(0).map((pod) => pod.stop("SIGKILL")));
  };
  return kubelet;
}

let started = 0;

/** Creates `object`, which every version of the rules allows, over and over while `work` runs. None may fail. */
export async function whileWriting(cluster, object, work) {
  const failures = [];
  let [count, isDone] = [0, false];
  const writing = (async () => {
    for (; !isDone; count++) {
      const { status, json } = await cluster.create(object, { dryRun: true });
      if (status !== 201) failures.push(json.message);
      await sleep(5);
    }
  })();
  try {
    await work();
  } finally {
    isDone = true;
    await writing;
  }
  expect([failures, count > 5]).toEqual([[], true]);
}
