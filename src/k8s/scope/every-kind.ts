// What `kinds: "*"` stands for. It leaves out the writes without which a cluster, or fieldgate itself, could not recover.
// conditions.ts has the same tests as CEL.
import { textAt } from "../../base/json/values.js";
import type { KindName } from "./kubernetes-kinds.js";

type Named = Pick<KindName, "group" | "kind">;

export const EVERY_KIND: KindName = { group: "*", versions: ["*"], kind: "*", resource: "*" };

export const isEveryKind = ({ kind }: Pick<KindName, "kind">): boolean => kind === EVERY_KIND.kind;

export const LEFT_OUT = {
  namespaces: ["fieldgate-system", "kube-node-lease", "kube-public", "kube-system"],
  groups: [
    "admissionregistration.k8s.io",
    "apiregistration.k8s.io",
    "authentication.k8s.io",
    "authorization.k8s.io",
    "certificates.k8s.io",
    "config.fieldgate",
    "coordination.k8s.io",
    "events.k8s.io",
    "flowcontrol.apiserver.k8s.io",
    "internal.apiserver.k8s.io",
    "openreports.io",
    "wgpolicyk8s.io",
  ],
  /** As `GROUP/KIND`. */
  kinds: [
    "/Binding",
    "/ComponentStatus",
    "/Endpoints",
    "/Event",
    "/Node",
    "discovery.k8s.io/EndpointSlice",
    "networking.k8s.io/IPAddress",
    "networking.k8s.io/ServiceCIDR",
    "resource.k8s.io/ResourceSlice",
    "storage.k8s.io/CSINode",
    "storage.k8s.io/CSIStorageCapacity",
    "storage.k8s.io/VolumeAttachment",
  ],
  /** As `GROUP/KIND/NAME`. The control plane makes these, and a Pod cannot start without them. Others' writes of them are judged. */
  objects: [
    "/ConfigMap/kube-root-ca.crt",
    "/Namespace/default",
    "/Service/kubernetes",
    "/ServiceAccount/default",
  ],
} as const satisfies Record<string, readonly string[]>;

export const CONTROL_PLANE = {
  users: ["system:apiserver", "system:kube-controller-manager", "system:kube-scheduler"],
  groups: ["system:nodes", "system:serviceaccounts:kube-system"],
} as const satisfies Record<string, readonly string[]>;

/** The cluster-wide roles and bindings with this label are fieldgate's own. */
export const OWN_RIGHTS = {
  group: "rbac.authorization.k8s.io",
  label: "app.kubernetes.io/name",
  value: "fieldgate",
} as const;

const has = (list: readonly string[], text: string): boolean => list.includes(text);

export function isKindLeftOut({ group, kind }: Named): boolean {
  return has(LEFT_OUT.groups, group) || has(LEFT_OUT.kinds, `${group}/${kind}`);
}

export function isControlPlane({
  username,
  groups,
}: {
  readonly username: string;
  readonly groups: readonly string[];
}): boolean {
  return has(CONTROL_PLANE.users, username) || groups.some((group) => has(CONTROL_PLANE.groups, group));
}

export function isMadeByControlPlane({ group, kind }: Named, object: unknown): boolean {
  return has(LEFT_OUT.objects, `${group}/${kind}/${textAt(object, ["metadata", "name"])}`);
}

/** For a cluster-scoped object. */
export function isOwnRight({ group }: Named, object: unknown): boolean {
  return (
    group === OWN_RIGHTS.group &&
    textAt(object, ["metadata", "labels", OWN_RIGHTS.label]) === OWN_RIGHTS.value
  );
}
