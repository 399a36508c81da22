// Waiting until only the new pods answer, and saying why they do not.
import { isSameJson, listAt, textAt, valueAt } from "../../base/json/values.js";
import { shorten } from "../../base/text/printing.js";
import { labelsOf } from "../install/deployment.js";
import { objectPath } from "./objects.js";
import { outlast, type Upgrade } from "./waiting.js";

/** A pod that has crashed this often will not start, so the wait ends early. */
const MAX_RESTARTS = 3;
const LOG_TIMEOUT_MS = 10_000;

/** Another writer has changed the pods, so that neither going on nor going back is safe. */
export class Overtaken extends Error {}

const nameOf = (pod: unknown): string => textAt(pod, ["metadata", "name"]);
const createdAt = (pod: unknown): string => textAt(pod, ["metadata", "creationTimestamp"]);
const containerOf = (pod: unknown): unknown => valueAt(pod, ["status", "containerStatuses", 0]);
const restartsOf = (pod: unknown): number => Number(valueAt(containerOf(pod), ["restartCount"]) ?? 0);
const conditionOf = (object: unknown, type: string): unknown =>
  listAt(object, ["status", "conditions"]).find((one) => textAt(one, ["type"]) === type);
const isUnready = (pod: unknown): boolean =>
  !textAt(pod, ["metadata", "deletionTimestamp"]) && textAt(conditionOf(pod, "Ready"), ["status"]) !== "True";

/** The pods that may still answer. One on a lost node is never removed, so it counts only until its grace period is over. */
async function livePods(upgrade: Upgrade): Promise<unknown[]> {
  const labelSelector = Object.entries(labelsOf(upgrade))
    .map((pair) => pair.join("="))
    .join();
  const { value, time } = await upgrade.api.exchange(
    `/api/v1/namespaces/${upgrade.namespace}/pods?${new URLSearchParams({ labelSelector })}`,
  );
  return listAt(value, ["items"]).filter(
    (pod) =>
      textAt(pod, ["metadata", "ownerReferences", 0, "kind"]) === "ReplicaSet" &&
      !["Succeeded", "Failed"].includes(textAt(pod, ["status", "phase"])) &&
      !(Date.parse(textAt(pod, ["metadata", "deletionTimestamp"])) < time),
  );
}

function whyUnready(pod: unknown): string {
  const container = containerOf(pod);
  const lastWords = textAt(container, ["lastState", "terminated", "message"]).trim().split("\n").at(-1);
  const reasons = [
    textAt(conditionOf(pod, "PodScheduled"), ["message"]),
    textAt(container, ["state", "waiting", "reason"]),
    textAt(container, ["lastState", "terminated", "reason"]),
    lastWords || textAt(container, ["state", "waiting", "message"]),
  ];
  return shorten([`the pod ${nameOf(pod)} is not ready`, ...reasons.filter(Boolean)].join(": "), 500);
}

/** The last warning in a pod's log, which going back would delete. It is `""` if there is none, or it cannot be read. */
async function lastWarning({ api, namespace }: Upgrade, pod: unknown): Promise<string> {
  let last = "";
  const path = `/api/v1/namespaces/${namespace}/pods/${nameOf(pod)}/log?tailLines=100`;
  await api
    .stream(path, {}, LOG_TIMEOUT_MS, (line) => {
      if (["warn", "error"].includes(textAt(line, ["level"]))) last = JSON.stringify(line);
    })
    .catch(() => {});
  return last && `; it logged ${shorten(last, 500)}`;
}

function obstacleOf(deployment: unknown, pods: readonly unknown[]): string | undefined {
  const count = (...path: string[]): number => Number(valueAt(deployment, path) ?? 0);
  const wanted = count("spec", "replicas");
  if (count("status", "observedGeneration") < count("metadata", "generation"))
    return "the Deployment's controller has not seen the change";
  const isComplete = ["replicas", "updatedReplicas", "availableReplicas"].every(
    (name) => count("status", name) === wanted,
  );
  if (isComplete) return pods.length > wanted ? "an old pod is still stopping" : undefined;
  const unready = pods.find(isUnready);
  return (
    textAt(conditionOf(deployment, "ReplicaFailure"), ["message"]) ||
    (valueAt(deployment, ["spec", "paused"]) ? "the Deployment is paused" : "") ||
    (unready
      ? whyUnready(unready)
      : `${count("status", "updatedReplicas")} of ${wanted} new pods have started`)
  );
}

export const deploymentOf = ({ name, namespace }: Upgrade): object => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name, namespace },
});

/** Waits until every pod is of the Deployment's present template, and no other can answer. */
export async function untilRolledOut(upgrade: Upgrade): Promise<void> {
  const read = (): Promise<unknown> => upgrade.api.call(objectPath(deploymentOf(upgrade)));
  const podSpec = (deployment: unknown): unknown => valueAt(deployment, ["spec", "template", "spec"]);
  const expected = podSpec(await read());
  const hadCrashed = new Set((await livePods(upgrade)).filter(restartsOf).map(nameOf));
  let pods: unknown[] = [];
  const obstacle = await outlast(upgrade, async () => {
    const deployment = await read();
    if (!isSameJson(podSpec(deployment), expected))
      throw new Overtaken("someone else changed the Deployment during the rollout");
    // The newest comes first, since an old pod's trouble is not this rollout's.
    pods = (await livePods(upgrade)).toSorted((a, b) => createdAt(b).localeCompare(createdAt(a)));
    const crashing = pods.find(
      (pod) => isUnready(pod) && !hadCrashed.has(nameOf(pod)) && restartsOf(pod) >= MAX_RESTARTS,
    );
    if (crashing) throw new Error(whyUnready(crashing));
    return obstacleOf(deployment, pods);
  });
  if (obstacle === undefined) return;
  const unready = pods.find(isUnready);
  const logged = unready ? await lastWarning(upgrade, unready) : "";
  throw new Error(`the rollout did not end in ${upgrade.waitMs / 1000} s: ${obstacle}${logged}`);
}
