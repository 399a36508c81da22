import type { OtherKind, ValidatorOptions } from "../../rules/authoring.js";

export const OUTSIDE_KUBE_SYSTEM: ValidatorOptions = { exemptNamespaces: ["kube-system"] };

type Kind = Omit<OtherKind, "schema">;

export function kind(group: string, name: string, resource = `${name.toLowerCase()}s`): Kind {
  return { group, versions: ["v1"], kind: name, resource };
}

export const SERVICE: Kind = kind("", "Service");
export const INGRESS: Kind = kind("networking.k8s.io", "Ingress", "ingresses");
export const STATEFUL_SET: Kind = kind("apps", "StatefulSet");

/** A ReplicaSet is left out, since a Deployment takes its own through every count from 0 up. */
export const SCALED: readonly Kind[] = [
  kind("apps", "Deployment"),
  STATEFUL_SET,
  kind("", "ReplicationController"),
];

export const WORKLOADS: readonly Kind[] = [
  ...SCALED,
  kind("apps", "DaemonSet"),
  kind("apps", "ReplicaSet"),
  kind("batch", "CronJob"),
  kind("batch", "Job"),
  kind("", "Pod"),
];
