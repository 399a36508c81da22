import { apiVersionOf, type GroupVersionKind } from "../identity.js";
import type { Minor } from "../versions.js";

/** By API version: the release that removed it, and for the kinds that went at another time, theirs. */
const REMOVALS: Readonly<Record<string, readonly [Minor, Readonly<Record<string, Minor>>?]>> = {
  "extensions/v1beta1": [16, { Ingress: 22 }],
  "apps/v1beta1": [16],
  "apps/v1beta2": [16],
  "batch/v2alpha1": [21],
  "admissionregistration.k8s.io/v1beta1": [
    22,
    { ValidatingAdmissionPolicy: 34, ValidatingAdmissionPolicyBinding: 34 },
  ],
  "apiextensions.k8s.io/v1beta1": [22],
  "apiregistration.k8s.io/v1beta1": [22],
  "authentication.k8s.io/v1beta1": [22, { SelfSubjectReview: 33 }],
  "authorization.k8s.io/v1beta1": [22],
  "certificates.k8s.io/v1beta1": [22],
  "coordination.k8s.io/v1beta1": [22],
  "networking.k8s.io/v1beta1": [22],
  "rbac.authorization.k8s.io/v1beta1": [22],
  "scheduling.k8s.io/v1beta1": [22],
  "storage.k8s.io/v1beta1": [22, { CSIStorageCapacity: 27 }],
  "autoscaling/v2beta1": [25],
  "batch/v1beta1": [25],
  "discovery.k8s.io/v1beta1": [25],
  "events.k8s.io/v1beta1": [25],
  "node.k8s.io/v1beta1": [25],
  "policy/v1beta1": [25],
  "autoscaling/v2beta2": [26],
  "flowcontrol.apiserver.k8s.io/v1beta1": [26],
  "flowcontrol.apiserver.k8s.io/v1beta2": [29],
  "flowcontrol.apiserver.k8s.io/v1beta3": [32],
};

/** For a kind that the known release does not serve in this version. */
export function removedIn(type: GroupVersionKind): Minor | undefined {
  const [usual, byKind = {}] = Object.hasOwn(REMOVALS, apiVersionOf(type))
    ? (REMOVALS[apiVersionOf(type)] ?? [])
    : [];
  return Object.hasOwn(byKind, type.kind) ? byKind[type.kind] : usual;
}
