import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";

/** A kind that holds a Pod. */
export interface Workload extends KindName {
  /** The names on the way to what has the Pod's `metadata` and `spec`. */
  readonly wayToPod: readonly string[];
}

export const USUAL_WAY: readonly string[] = ["spec", "template"];

function workload(group: string, kind: string, wayToPod = USUAL_WAY): Workload {
  return { group, versions: ["v1"], kind, resource: `${kind.toLowerCase()}s`, scope: "Namespaced", wayToPod };
}

export const POD: Workload = workload("", "Pod", []);

/** Kubernetes' own. Each kind comes before the kinds that it creates, which is the order in which an audit needs them. */
export const WORKLOADS: readonly Workload[] = [
  workload("batch", "CronJob", ["spec", "jobTemplate", ...USUAL_WAY]),
  workload("apps", "Deployment"),
  workload("apps", "StatefulSet"),
  workload("apps", "DaemonSet"),
  workload("", "ReplicationController"),
  workload("", "PodTemplate", ["template"]),
  workload("batch", "Job"),
  workload("apps", "ReplicaSet"),
  POD,
];
