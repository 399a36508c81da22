// What Kubernetes' own kinds are called, and what can be done to them.
import { listed } from "../../base/text/words.js";

export type KindScope = "Namespaced" | "Cluster";

export interface KindName {
  /** The API group; `""` for the core group. */
  readonly group: string;
  readonly versions: readonly string[];
  readonly kind: string;
  /** The plural name, as in `kubectl api-resources`. */
  readonly resource: string;
  /** Whether the kind's objects are in namespaces. If it is left out, both sorts are matched. */
  readonly scope?: KindScope | undefined;
}

type Named = Pick<KindName, "group" | "kind">;

/** The kinds of each API group. A star marks a cluster-scoped kind. */
const KINDS: Readonly<Record<string, string>> = {
  "": "ConfigMap Endpoints Event LimitRange Namespace* Node* PersistentVolume* PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount",
  apps: "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet",
  batch: "CronJob Job",
  autoscaling: "HorizontalPodAutoscaler",
  policy: "PodDisruptionBudget",
  "apiextensions.k8s.io": "CustomResourceDefinition*",
  "apiregistration.k8s.io": "APIService*",
  "certificates.k8s.io": "CertificateSigningRequest*",
  "coordination.k8s.io": "Lease",
  "discovery.k8s.io": "EndpointSlice",
  "events.k8s.io": "Event",
  "flowcontrol.apiserver.k8s.io": "FlowSchema* PriorityLevelConfiguration*",
  "networking.k8s.io": "Ingress IngressClass* IPAddress* NetworkPolicy ServiceCIDR*",
  "node.k8s.io": "RuntimeClass*",
  "rbac.authorization.k8s.io": "ClusterRole* ClusterRoleBinding* Role RoleBinding",
  "resource.k8s.io": "DeviceClass* ResourceClaim ResourceClaimTemplate ResourceSlice*",
  "scheduling.k8s.io": "PriorityClass*",
  "storage.k8s.io":
    "CSIDriver* CSINode* CSIStorageCapacity StorageClass* VolumeAttachment* VolumeAttributesClass*",
};

/** The kinds above that have a `status` subresource. */
const WITH_STATUS =
  "Namespace Node PersistentVolume PersistentVolumeClaim Pod ReplicationController ResourceQuota Service DaemonSet Deployment ReplicaSet StatefulSet CronJob Job HorizontalPodAutoscaler PodDisruptionBudget CustomResourceDefinition APIService CertificateSigningRequest FlowSchema PriorityLevelConfiguration Ingress ServiceCIDR ResourceClaim VolumeAttachment";

const WITH_SCALE = "Deployment ReplicaSet ReplicationController StatefulSet";

/** The kinds above that a cluster may still serve in a beta version. The others' alpha and beta versions are all removed. */
const WITH_BETA =
  "DeviceClass IPAddress ResourceClaim ResourceClaimTemplate ResourceSlice ServiceCIDR VolumeAttributesClass";

/** The kinds that are only ever the body of a request for another kind's subresource, and what to write in their place. */
const OF_SUBRESOURCES: Readonly<Record<string, string>> = {
  "autoscaling/Scale": "a Scale is judged through the validator of the kind that it scales",
  "policy/Eviction":
    "an Eviction is judged through a validator of Pod, by onDelete(rule, { eviction: true })",
  "authentication.k8s.io/TokenRequest":
    "a TokenRequest is a subresource of a ServiceAccount, and is not judged",
};

export const ALL_CONNECTIONS = ["exec", "attach", "portforward", "proxy"] as const;

const CONNECTIONS: Readonly<Record<string, readonly string[]>> = {
  Pod: ALL_CONNECTIONS,
  Service: ["proxy"],
  Node: ["proxy"],
};

const words = (text: string | undefined): string[] => text?.split(" ") ?? [];
const kindsOf = (group: string): string[] => words(Object.hasOwn(KINDS, group) ? KINDS[group] : undefined);

export const OWN_KINDS: readonly Named[] = Object.keys(KINDS).flatMap((group) =>
  kindsOf(group).map((kind) => ({ group, kind: kind.replace("*", "") })),
);

/** `undefined` for a kind that is not Kubernetes' own, or not known here. */
export function knownScope({ group, kind }: Named): KindScope | undefined {
  return kindsOf(group).includes(kind)
    ? "Namespaced"
    : kindsOf(group).includes(`${kind}*`)
      ? "Cluster"
      : undefined;
}

/** The kind's stated scope, or else the one that is known for Kubernetes' own kinds. */
export function scopeOfKind(name: KindName): KindScope | undefined {
  return name.scope ?? knownScope(name);
}

export function isKubernetesGroup(group: string): boolean {
  return Object.hasOwn(KINDS, group);
}

export function isCore(name: Named, kind: string): boolean {
  return name.group === "" && name.kind === kind;
}

export function hasStatus(name: Named): boolean {
  return knownScope(name) === undefined || words(WITH_STATUS).includes(name.kind);
}

export function hasScale(name: Named): boolean {
  return knownScope(name) !== undefined && words(WITH_SCALE).includes(name.kind);
}

export function connectionsOf({ group, kind }: Named): readonly string[] {
  return (group === "" && Object.hasOwn(CONNECTIONS, kind) && CONNECTIONS[kind]) || [];
}

function pluralOf(kind: string): string {
  return kind === "Endpoints"
    ? "endpoints"
    : `${kind.toLowerCase().replace(/s$/, "se").replace(/y$/, "ie")}s`;
}

/** Why the API server would never send a write of such a kind, if that can be known here. */
export function whyNeverSent(name: KindName): string | undefined {
  const { group, kind } = name;
  if (group === "admissionregistration.k8s.io")
    return "the API server sends no write of this group to admission";
  const [, connected] = /^(Pod|Service|Node)(?:Exec|Attach|PortForward|Proxy)Options$/.exec(kind) ?? [];
  if (group === "" && connected)
    return `a connection is judged through a validator of ${connected}, by onConnect()`;
  return OF_SUBRESOURCES[`${group}/${kind}`] ?? whyMisnamed(name);
}

function whyRemoved(name: KindName): string | undefined {
  const { group, kind, versions } = name;
  if (kind === "PodSecurityPolicy" && !group.includes(".")) return "Kubernetes has removed PodSecurityPolicy";
  const isRemoved =
    knownScope(name) !== undefined &&
    !words(WITH_BETA).includes(kind) &&
    versions.every((version) => /alpha|beta/.test(version));
  return isRemoved
    ? `Kubernetes no longer serves ${kind} in ${listed(versions, "or")}: use "${group === "autoscaling" ? "v2" : "v1"}"`
    : undefined;
}

/** What is wrong with the group, the versions, the resource or the scope of one of Kubernetes' own kinds. */
export function whyMisnamed(name: KindName): string | undefined {
  const { group, kind, resource, scope } = name;
  const known = knownScope(name);
  if (known !== undefined && resource !== pluralOf(kind))
    return `its resource is "${pluralOf(kind)}", not "${resource}"`;
  if (known !== undefined && (scope ?? known) !== known) return `its scope is "${known}", not "${scope}"`;
  // The group of a CRD has a dot, so a group without one can only be Kubernetes' own.
  const mayBeMisplaced = known === undefined && !group.includes(".");
  const home = Object.keys(KINDS).find((one) => mayBeMisplaced && knownScope({ group: one, kind }));
  return home === undefined ? whyRemoved(name) : `its group is "${home}", not "${group}"`;
}
