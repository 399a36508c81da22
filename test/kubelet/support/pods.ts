import { succeeded } from "../../cluster/support/cluster.js";
import { patiently } from "./patiently.js";

export const containerOf = (pod) => pod.status.containerStatuses?.[0];

/** The pods of an install, as the kubelet reports them. */
export function podsIn(cluster, namespace) {
  const path = `/api/v1/namespaces/${namespace}/pods`;
  const kubectl = (...args) => cluster.must([...args, `--namespace=${namespace}`]);
  const get = async (name) => succeeded(await cluster.api(`${path}/${name}`));
  const list = async () =>
    succeeded(await cluster.api(path)).items.filter(({ metadata }) => !metadata.deletionTimestamp);
  const setFinalizers = (name, finalizers) =>
    kubectl("patch", "pod", name, "--type=merge", "--patch", JSON.stringify({ metadata: { finalizers } }));

  return {
    kubectl,
    get,
    list,
    /** For each pod, how its last container ended and what it logged, or `null` if it was never restarted. */
    async restarts() {
      async function restartOf(pod) {
        const { restartCount, lastState } = containerOf(pod);
        if (restartCount === 0) return null;
        return {
          ...lastState.terminated,
          log: (await kubectl("logs", pod.metadata.name, "--previous")).stdout,
        };
      }
      return Promise.all((await list()).map(restartOf));
    },
    untilRolledOut: () => kubectl("rollout", "status", "deployment", "--timeout=15m"),

    async log(name) {
      const lines = (await kubectl("logs", name)).stdout.split("\n");
      return lines.filter(Boolean).map((line) => JSON.parse(line));
    },

    /** Deletes a pod, and gives its container's exit code. A finalizer keeps the pod until that has been read. */
    async stop(name) {
      await setFinalizers(name, ["test.example/keep"]);
      await kubectl("delete", "pod", name, "--wait=false");
      const { exitCode } = await patiently(
        `${name} to end`,
        async () => containerOf(await get(name)).state.terminated,
      );
      await setFinalizers(name, null);
      return exitCode;
    },
  };
}
